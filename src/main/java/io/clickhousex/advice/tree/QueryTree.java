package io.clickhousex.advice.tree;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.lex.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A select as the engine resolved it, with its CTEs and views in place. */
public final class QueryTree {
    private final Relation root;
    private final ReachedTables reached;
    private final Map<Integer, Relation> relations = new LinkedHashMap<>();

    private final List<CallSite> calls;
    private final ShardedReads shards;

    QueryTree(Relation root, ReachedTables reached) {
        this.root = root;
        this.reached = reached;
        root.walk().forEach(relation -> relations.putIfAbsent(relation.id(), relation));
        calls = selects()
                .flatMap(select -> select.calls().map(call -> new CallSite(select, call)))
                .toList();
        shards = new ShardedReads(this);
    }

    public ShardedReads shards() {
        return shards;
    }

    public Relation root() {
        return root;
    }

    /** The innermost come first. */
    public <T extends Relation> Stream<T> all(Class<T> kind) {
        return relations.values().stream().filter(kind::isInstance).map(kind::cast);
    }

    public Stream<Select> selects() {
        return all(Select.class);
    }

    /** A call, and the select that makes it. */
    public record CallSite(Select select, FunctionCall call) {}

    /** Those of the innermost selects come first. */
    public List<CallSite> calls() {
        return calls;
    }

    /** Whether the query tests such a value for 0, '' or 1970, which shows that its author expects those for NULL. */
    public boolean testsForDefault(Predicate<Expression> value) {
        return calls().stream()
                .map(CallSite::call)
                .anyMatch(call -> call.calls("(not)?empty|nullIf")
                        ? value.test(origin(call.argument(0)))
                        : Comparison.of(call)
                                .filter(test -> test.constant().isDefault() && value.test(origin(test.value())))
                                .isPresent());
    }

    /** Empty for a lambda's parameter. */
    public Optional<Relation> sourceOf(ColumnRef column) {
        return Optional.ofNullable(relations.get(column.source()));
    }

    /** Empty for anything but a table that the catalogue shows. */
    public Optional<TableInfo> tableOf(Relation relation) {
        return relation instanceof TableScan scan ? reached.table(scan.name()) : Optional.empty();
    }

    /** The outermost view that leads to a read. */
    public Optional<ViewScan> viewOf(TableScan scan) {
        return all(ViewScan.class)
                .filter(view -> view.walk().anyMatch(inner -> inner.id() == scan.id()))
                .reduce((inner, outer) -> outer);
    }

    /** How many rows a table has, on all the shards that the query reads. */
    public Optional<Long> rowsOf(Relation source, ShardTopology topology) {
        return shards.probed(source)
                .map(topology::rows)
                .orElseGet(() -> tableOf(source).stream()
                        .flatMapToLong(table -> table.rows().stream())
                        .boxed()
                        .findFirst());
    }

    /** What a column of a subquery or a view stands for: one expression, or one for each branch of a union. */
    public List<Expression> definitions(ColumnRef column) {
        return sourceOf(column).stream()
                .flatMap(source -> definitions(source, source.columnNames().indexOf(column.name())))
                .toList();
    }

    /** The expression behind a column that subqueries and views pass on as it is. */
    public Expression origin(Expression expression) {
        List<Expression> definitions = expression instanceof ColumnRef column ? definitions(column) : List.of();
        return definitions.size() == 1 ? origin(definitions.get(0)) : expression;
    }

    /** Whether this is a column that holds a table's own values, wherever it was passed on. */
    public boolean isStored(Expression expression) {
        return origin(expression) instanceof ColumnRef column
                && sourceOf(column).orElse(null) instanceof TableScan;
    }

    /** The one source of a FROM that gives all columns of the expression, if there is one. */
    public Optional<Relation> onlySource(Expression expression) {
        List<Integer> sources = expression
                .find(ColumnRef.class)
                .map(ColumnRef::source)
                .distinct()
                .toList();
        return sources.size() == 1 ? Optional.ofNullable(relations.get(sources.get(0))) : Optional.empty();
    }

    /** SQL that tells a source's rows apart. The engine may put off a random number until after an arrayJoin, so a row's place is better. */
    String rowIdentity(Relation source) {
        Optional<DistributedTable> spread = shards.probed(source);
        return spread.map(table -> reached.behind(table))
                        .orElseGet(() -> tableOf(source))
                        .filter(table -> table.engine().endsWith("MergeTree"))
                        .isPresent()
                ? "cityHash64(" + (spread.isPresent() ? "_shard_num, " : "") + "_part, _part_offset)"
                : "rand64()";
    }

    public Stream<ColumnRef> columnsUsedOf(Relation source) {
        return all(Relation.class)
                .flatMap(relation -> relation.expressions().stream())
                .flatMap(QueryTree::columns)
                .filter(column -> column.source() == source.id());
    }

    /** Those of the selects that read the source. The tree prints values without quotes, so they come from the text. */
    List<String> settingsAround(Relation source) {
        Tokens tokens = reached.texts().get(0);
        return selects()
                .filter(outer ->
                        !outer.settings().isEmpty() && outer.walk().anyMatch(inner -> inner.id() == source.id()))
                .flatMap(select -> IntStream.range(0, tokens.size())
                        .filter(i -> tokens.is(i + 1, '=')
                                && select.settings().contains(" " + tokens.text(i) + "=" + tokens.value(i + 2)))
                        .mapToObj(i -> tokens.between(i, i + 3)))
                .toList();
    }

    private static Stream<ColumnRef> columns(Expression expression) {
        return Stream.concat(
                expression.find(ColumnRef.class),
                expression.find(Lambda.class).flatMap(lambda -> columns(lambda.body())));
    }

    /** The same for a column by its position. */
    public static Stream<Expression> definitions(Relation source, int index) {
        if (index < 0) {
            return Stream.empty();
        }
        return source instanceof Select select
                ? Stream.of(select.projection().get(index))
                : source.inputs().stream().flatMap(input -> definitions(input, index));
    }
}
