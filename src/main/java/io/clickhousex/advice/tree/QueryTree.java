package io.clickhousex.advice.tree;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.catalog.TableInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A select as the engine resolved it, with its CTEs and views in place. */
public final class QueryTree {
    private final Relation root;
    private final ReachedTables reached;
    private final Map<Integer, Relation> relations = new LinkedHashMap<>();

    QueryTree(Relation root, ReachedTables reached) {
        this.root = root;
        this.reached = reached;
        root.walk().forEach(relation -> relations.putIfAbsent(relation.id(), relation));
    }

    public Relation root() {
        return root;
    }

    ReachedTables reached() {
        return reached;
    }

    /** The innermost come first. */
    public <T extends Relation> Stream<T> all(Class<T> kind) {
        return relations.values().stream().filter(kind::isInstance).map(kind::cast);
    }

    public Stream<Select> selects() {
        return all(Select.class);
    }

    /** Empty for a lambda's parameter. */
    public Optional<Relation> sourceOf(ColumnRef column) {
        return Optional.ofNullable(relations.get(column.source()));
    }

    /** Empty for anything but a table that the catalogue shows. */
    public Optional<TableInfo> tableOf(Relation relation) {
        return relation instanceof TableScan scan ? reached.table(scan.name()) : Optional.empty();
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

    private static Stream<Expression> definitions(Relation source, int index) {
        if (index < 0) {
            return Stream.empty();
        }
        return source instanceof Select select
                ? Stream.of(select.projection().get(index))
                : source.inputs().stream().flatMap(input -> definitions(input, index));
    }
}
