package io.clickhousex.advice.change;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.QueryTreeLoader;
import io.clickhousex.advice.tree.ReachedTables;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.lineage.TableLineage;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.change.ChangeTarget;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the hazards of one statement may ask. Every read passes the guard and the scan budget, as the caller's own would. */
public final class ChangeProbe {
    private static final String CONSUMED_BY_READS = "Kafka|RabbitMQ|NATS|FileLog|S3Queue|AzureQueue";

    private final GatewayCall call;
    private final Map<String, ? extends @Nullable Object> parameters;
    private final List<InputTable> inputs;
    private final TableLineage lineage;
    private final Map<String, ProbeRow> answers = new HashMap<>();
    private final Map<String, UserException> failures = new HashMap<>();
    private final Set<String> unseen = new LinkedHashSet<>();

    /** A column of a select. */
    public record Output(String name, String type) {}

    ChangeProbe(GatewayCall call, Map<String, ? extends @Nullable Object> parameters, List<InputTable> inputs) {
        this.inputs = inputs;
        this.call = call;
        this.parameters = parameters;
        lineage = new TableLineage(catalog());
    }

    public Catalog catalog() {
        return new Catalog(call);
    }

    public TableLineage lineage() {
        return lineage;
    }

    public TableInfo table(TableName name) {
        return catalog()
                .table(name)
                .orElseThrow(() -> new UserException(
                        NoteText.table(name) + " is not on this server, or is hidden from the login."));
    }

    public TargetRows rows(ChangeTarget target) {
        return TargetRows.of(this, target);
    }

    /** The one row of a select. */
    public ProbeRow row(String select) {
        UserException earlier = failures.get(select);
        if (earlier != null) {
            throw earlier;
        }
        try {
            return answers.computeIfAbsent(select, this::read);
        } catch (UserException failure) {
            failures.put(select, failure);
            throw failure;
        }
    }

    /** The select is analysed and not run. */
    public List<Output> outputs(String select) {
        ReadStatement admitted = admit(DdlReader.withoutSettings(select));
        ScanBudget.admitPlanning(call, admitted);
        TextResult described = new TextResult();
        call.readPlan(admitted.describe(), described);
        return described.rows().stream()
                .map(row -> new Output(row.get(0), row.get(1)))
                .toList();
    }

    public QueryTree tree(String select) {
        ReadStatement admitted = admit(DdlReader.withoutSettings(select));
        ScanBudget.admitPlanning(call, admitted);
        return QueryTreeLoader.load(call, admitted, reached(admitted));
    }

    /** A type as the engine spells it. */
    public String typeName(String type) {
        return row("SELECT toTypeName(defaultValueOfTypeName(" + SqlQuoting.literal(type) + "))")
                .text(0);
    }

    /** Records what a measurement left out. */
    public void didNotSee(String what) {
        unseen.add(what);
    }

    List<String> takeUnseen() {
        List<String> taken = List.copyOf(unseen);
        unseen.clear();
        return taken;
    }

    /** A select as a table. */
    public static String subquery(String select) {
        return "(" + DdlReader.withoutSettings(select) + ")";
    }

    private ProbeRow read(String select) {
        ReadStatement admitted = admit(select);
        if (reached(admitted).tables().stream().anyMatch(table -> table.engine().matches(CONSUMED_BY_READS))) {
            throw new UserException("A read would consume the queue's messages.");
        }
        List<List<String>> rows = call.rows(ScanBudget.admit(call, admitted));
        return new ProbeRow(rows.isEmpty() ? List.of() : new ArrayList<>(rows.get(0)));
    }

    private ReadStatement admit(String select) {
        return Guard.select("/* mcp-clickhousex probe: change */ " + select, parameters, catalog())
                .withThoseNamed(inputs);
    }

    private ReachedTables reached(ReadStatement select) {
        return new ReachedTables(catalog(), Tokens.of(select.text(), select.parameters()), select.inputs());
    }
}
