package io.clickhousex.advice.check;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.QueryTreeLoader;
import io.clickhousex.advice.tree.ReachedTables;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the checks can know of one query. Each part is fetched when a check first asks, and then shared. */
public final class CheckedQuery {
    private final GatewayCall call;
    private final ReadStatement statement;
    private final Optional<ResultSample> result;
    private final Prober prober;
    private final List<Note> notes = new ArrayList<>();
    private @Nullable ReachedTables reached;
    private @Nullable QueryWords words;
    private boolean askedForTree;
    private Optional<QueryTree> tree = Optional.empty();
    private String checkName = "";

    /** The result is absent if the query has not run, or if its rows went straight to a file. */
    public CheckedQuery(GatewayCall call, ReadStatement statement, Optional<ResultSample> result) {
        this.call = call;
        this.statement = statement;
        this.result = result;
        prober = new Prober(call, statement, result);
    }

    public GatewayCall call() {
        return call;
    }

    public ReadStatement statement() {
        return statement;
    }

    public Optional<ResultSample> result() {
        return result;
    }

    public Catalog catalog() {
        return new Catalog(call);
    }

    public ShardTopology topology() {
        return new ShardTopology(call);
    }

    public ReachedTables reached() {
        if (reached == null) {
            reached = new ReachedTables(
                    catalog(), Tokens.of(statement.text(), statement.parameters()), statement.inputs());
        }
        return reached;
    }

    /** The text of the query and of its views, from which a check takes its suspicion. */
    public QueryWords words() {
        if (words == null) {
            words = new QueryWords(reached());
        }
        return words;
    }

    /** Throws a {@link UserException} if the server gives none. */
    public QueryTree tree() {
        return treeIfAny().orElseThrow(() -> new UserException("The server gave no query tree."));
    }

    public Optional<QueryTree> treeIfAny() {
        if (!askedForTree) {
            askedForTree = true;
            tree = BestEffort.quietly(() -> Optional.of(QueryTreeLoader.load(call, statement, reached())));
        }
        return tree;
    }

    /** The first row of a select that is written from the tree. Empty if it was over the budget, or failed. */
    public Optional<ProbeRow> probe(Function<SqlWriter, String> select) {
        return probe(select, 1).map(ProbeRow::firstOf);
    }

    Optional<ResultSample> probe(Function<SqlWriter, String> select, int maxRows) {
        return prober.run(checkName, tree(), select, maxRows);
    }

    /** Whether the profile lets checks look at the data. */
    public boolean mayProbe() {
        return prober.isAllowed();
    }

    /** Whether an earlier check has measured a fault. */
    public boolean isKnownToMislead() {
        return notes.stream().anyMatch(note -> note.severity() == Note.Severity.MEASURED);
    }

    void add(Note note) {
        notes.add(
                note.severity() == Note.Severity.MEASURED && prober.wasWidened(checkName)
                        ? Note.measured(note.text() + " The count ignores a subquery's condition.")
                        : note);
    }

    List<Note> notes() {
        return notes;
    }

    void beginCheck(Check check) {
        checkName = check.getClass().getSimpleName();
    }

    /** A login that may never read the catalogue is not told so with every result. */
    Optional<String> catalogFault() {
        return Optional.ofNullable(reached)
                .flatMap(ReachedTables::fault)
                .filter(fault ->
                        !(fault instanceof Catalog.Unreadable) || call.cache().isNews(List.of("unreadable")))
                .map(UserException::getMessage);
    }

    /** The tables to which a table function, or an engine such as Merge, passes this read on. */
    public List<TableInfo> sourcesOf(TableScan scan) {
        return scan.call()
                .map(call -> catalog()
                        .sourcesOf(
                                scan.name().name(),
                                call.arguments().stream()
                                        .map(CheckedQuery::wordsOf)
                                        .toList()))
                .map(names -> names.stream()
                        .flatMap(name -> catalog().table(name).stream())
                        .toList())
                .or(() -> tree().tableOf(scan).map(this::sourcesOf))
                .orElse(List.of());
    }

    /** The same for a table. A materialised view under FINAL is left out, since a single node would pay for looking. */
    public List<TableInfo> sourcesOf(TableInfo table) {
        boolean forwards = table.engine().matches("Merge|Buffer|Alias")
                || (table.engine().equals("MaterializedView")
                        && reached().withoutFinal().contains(table));
        return forwards
                ? catalog().sourcesOf(table).stream()
                        .flatMap(name -> catalog().table(name).stream())
                        .toList()
                : List.of();
    }

    /** An argument of a table function, in the form that an engine's has. */
    private static List<String> wordsOf(Expression argument) {
        return argument instanceof Constant constant
                ? List.of(constant.text())
                : Stream.concat(
                                Stream.of(argument.function()),
                                argument.arguments().stream().flatMap(part -> wordsOf(part).stream()))
                        .toList();
    }
}
