package io.clickhousex.advice.tree;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.UnrunSubqueries;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Fetches the tree of a select, and puts the tree of each view in the place of its name. */
public final class QueryTreeLoader implements TreeReader.Context {
    /** Views that read a view twice double the tree at every level. */
    private static final int MAX_RELATIONS = 2_000;

    private final GatewayCall call;
    private final ReadStatement statement;
    private final ReachedTables reached;
    private int lastId;

    private QueryTreeLoader(GatewayCall call, ReadStatement statement, ReachedTables reached) {
        this.call = call;
        this.statement = statement;
        this.reached = reached;
    }

    /** Throws a {@link UserException} if the server gives no tree, as under the old analyzer. */
    public static QueryTree load(GatewayCall call, ReadStatement select, ReachedTables reached) {
        QueryTreeLoader loader = new QueryTreeLoader(call, select, reached);
        return new QueryTree(new TreeReader(loader, reached.texts().get(0)).relation(loader.dumpOf(select)), reached);
    }

    @Override
    public int nextId() {
        if (lastId == MAX_RELATIONS) {
            throw new UserException("The query tree is too large to check.");
        }
        return ++lastId;
    }

    @Override
    public TableName tableName(String dotted) {
        return reached.tables().stream()
                .map(TableInfo::name)
                .filter(name -> name.dotted().equals(dotted))
                .findFirst()
                .orElseGet(() -> TableName.ofDotted(dotted));
    }

    @Override
    public Optional<ViewScan> view(int id, TableName name) {
        Optional<String> sql =
                reached.table(name).flatMap(TableInfo::viewSelect).map(DdlReader::withoutSettings);
        if (sql.isEmpty()) {
            return Optional.empty();
        }
        Optional<Map<String, String>> arguments =
                TableReferences.argumentsOf(reached.texts().get(0), name);
        String alone = DdlReader.withArguments(sql.get(), arguments.orElse(Map.of()));
        // The guard has the last word on a view's text too. A view that it refuses is taken for a table.
        return BestEffort.quietly(() -> Optional.of(dumpOf(Guard.beside(statement, alone, new Catalog(call)))))
                .map(dump -> new ViewScan(
                        id,
                        name,
                        new TreeReader(this, Tokens.of("", Map.of())).relation(dump),
                        arguments.isPresent() || alone.equals(sql.get())));
    }

    private TreeNode dumpOf(ReadStatement select) {
        List<String> key = List.of(
                "tree",
                select.text(),
                call.database().orElse(""),
                Json.write(new TreeMap<>(select.parameters())),
                Json.write(new TreeMap<>(select.settings())),
                select.inputs().stream()
                        .map(input -> input.name() + " " + input.structure())
                        .collect(joining(";")));
        return call.cache().recall(key, TreeNode.class, () -> fetch(UnrunSubqueries.formsOf(select)), TreeNode::parse);
    }

    private String fetch(List<ReadStatement> forms) {
        try {
            QueryTreeSink sink = new QueryTreeSink();
            call.readPlan(forms.get(0).explain(ExplainKind.RESOLVED_TREE), sink);
            return withInputNames(sink.text());
        } catch (QueryFailure failure) {
            if (forms.size() == 1) {
                throw failure;
            }
            return fetch(forms.subList(1, forms.size()));
        }
    }

    /** The engine gives an input a random name, by which no probe could read it. */
    private String withInputNames(String dump) {
        String named = dump;
        for (InputTable input : statement.inputs()) {
            named = named.replaceAll(
                    "table_name: _temporary\\S+, temporary_table_name: (" + input.name() + ")\\b", "table_name: $1");
        }
        return named;
    }
}
