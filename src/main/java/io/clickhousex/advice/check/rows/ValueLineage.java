package io.clickhousex.advice.check.rows;

import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.advice.tree.QueryTree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the values of an expression come from, through the subqueries that pass rows on one by one.
 *
 * @param origins the sources of which each row has one value
 * @param path the selects that the rows go through, outermost first
 */
record ValueLineage(List<Relation> origins, List<Select> path) {
    static ValueLineage of(QueryTree tree, Select select, Expression value) {
        ValueLineage lineage = new ValueLineage(new ArrayList<>(), new ArrayList<>(List.of(select)));
        lineage.follow(tree, value);
        return lineage;
    }

    /** The other sources that are joined on the way. */
    List<Relation> joined() {
        return path.stream()
                .flatMap(select -> select.from().sources())
                .filter(source -> source.walk()
                        .noneMatch(inner -> origins.stream().anyMatch(origin -> origin.id() == inner.id())))
                .toList();
    }

    /** The arrays that are unrolled on the way. */
    List<Expression> arrays() {
        return path.stream()
                .flatMap(select -> Stream.concat(
                        select.from()
                                .joins()
                                .filter(ArrayJoin.class::isInstance)
                                .flatMap(join -> join.expressions().stream()),
                        select.calls().filter(call -> call.calls("arrayJoin")).map(call -> call.argument(0))))
                .toList();
    }

    /** A condition picks among values, and is not one of them. */
    private void follow(QueryTree tree, Expression value) {
        if (value instanceof ColumnRef column) {
            tree.sourceOf(column).ifPresent(source -> enter(tree, column, source));
        } else if (value.calls("if|multiIf")) {
            int last = value.arguments().size() - 1;
            IntStream.rangeClosed(0, last)
                    .filter(i -> i % 2 == 1 || i == last)
                    .forEach(i -> follow(tree, value.argument(i)));
        } else if (!value.calls(
                "(not)?(equals|in|i?like|empty)|(less|greater)(OrEquals)?|and|or|not|is(Not)?Null|has.*")) {
            value.arguments().forEach(argument -> follow(tree, argument));
        }
    }

    private void enter(QueryTree tree, ColumnRef column, Relation source) {
        List<Expression> definitions = tree.definitions(column);
        if ((source instanceof ViewScan view ? view.query() : source) instanceof Select select
                && !select.isAggregating()
                && !select.isDistinct()
                && definitions.size() == 1
                && !definitions.get(0).spansRows()) {
            path.add(select);
            follow(tree, definitions.get(0));
        } else if (origins.stream().noneMatch(known -> known.id() == source.id())) {
            origins.add(source);
        }
    }
}
