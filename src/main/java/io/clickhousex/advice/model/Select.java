package io.clickhousex.advice.model;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One SELECT. Each filter is the list of conditions that it joins with AND.
 *
 * @param settings its SETTINGS as the tree prints them, or empty
 * @param isWhole false if it has a clause that is not kept here, such as WITH FILL
 */
public record Select(
        int id,
        List<String> columnNames,
        List<Expression> projection,
        boolean isDistinct,
        Relation from,
        List<Expression> prewhere,
        List<Expression> where,
        Grouping grouping,
        List<Expression> having,
        List<Expression> qualify,
        List<SortKey> order,
        Limit limitBy,
        Limit limit,
        String settings,
        boolean isWhole)
        implements Relation {

    /**
     * A GROUP BY.
     *
     * @param kind ROLLUP, CUBE, GROUPING SETS, or empty
     * @param sets one list of keys, unless there are grouping sets
     */
    public record Grouping(String kind, List<List<Expression>> sets) {
        public List<Expression> keys() {
            return sets.stream().flatMap(List::stream).distinct().toList();
        }
    }

    /** A LIMIT or a LIMIT BY, of which any part may be absent. */
    public record Limit(Optional<Expression> count, Optional<Expression> offset, List<Expression> by) {
        public static final Limit NONE = new Limit(Optional.empty(), Optional.empty(), List.of());
    }

    @Override
    public List<Relation> inputs() {
        return List.of(from);
    }

    @Override
    public List<Expression> expressions() {
        return Stream.of(
                        projection,
                        prewhere,
                        where,
                        grouping.keys(),
                        having,
                        qualify,
                        order.stream().map(SortKey::value).toList(),
                        limitBy.by())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** PREWHERE and WHERE. */
    public List<Expression> filters() {
        return Stream.concat(prewhere.stream(), where.stream()).toList();
    }

    /** Those that do not tie a correlated subquery to its outer row. */
    public List<Expression> ownFilters() {
        Set<Integer> own = walk().map(Relation::id).collect(toSet());
        return filters().stream()
                .filter(condition ->
                        condition.find(ColumnRef.class).map(ColumnRef::source).allMatch(own::contains))
                .toList();
    }

    /** Each once, with those in the conditions of its joins. */
    public Stream<FunctionCall> calls() {
        return Stream.concat(expressions().stream(), from.joins().flatMap(join -> join.expressions().stream()))
                .flatMap(expression -> expression.find(FunctionCall.class))
                .distinct();
    }

    public boolean isAggregating() {
        return !grouping.keys().isEmpty() || calls().anyMatch(FunctionCall::isAggregate);
    }

    public Select narrowedBy(List<Expression> conditions) {
        List<Expression> all =
                Stream.concat(where.stream(), conditions.stream()).toList();
        return new Select(
                id,
                columnNames,
                projection,
                isDistinct,
                from,
                prewhere,
                all,
                grouping,
                having,
                qualify,
                order,
                limitBy,
                limit,
                settings,
                isWhole);
    }

    /** Other values of the same groups, all of them and in any order. */
    public Select selecting(List<Expression> values) {
        return new Select(
                id,
                List.of(),
                values,
                false,
                from,
                prewhere,
                where,
                grouping,
                List.of(),
                List.of(),
                List.of(),
                Limit.NONE,
                Limit.NONE,
                settings,
                true);
    }
}
