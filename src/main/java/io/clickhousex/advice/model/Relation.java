package io.clickhousex.advice.model;

import java.util.List;
import java.util.stream.Stream;

/** Anything that has rows. Its id is unique in its tree, where a CTE or a view appears once for each use. */
public sealed interface Relation permits TableScan, ViewScan, Select, Union, Join, ArrayJoin {
    int id();

    /** The relations from whose rows it makes its own. */
    List<Relation> inputs();

    /** Those that it computes itself. */
    default List<Expression> expressions() {
        return List.of();
    }

    /** Where its columns are computed by selects, their names. */
    default List<String> columnNames() {
        return List.of();
    }

    /** As a note names it. */
    default String label() {
        List<String> tables = inputs().stream()
                .flatMap(Relation::sources)
                .map(Relation::label)
                .distinct()
                .toList();
        return tables.size() == 1 && !tables.get(0).equals("system.one")
                ? tables.get(0)
                : this instanceof Join ? "the other side" : "the subquery";
    }

    /** What a FROM lists once its joins are taken apart: tables, views and subqueries. */
    default Stream<Relation> sources() {
        return Stream.of(this);
    }

    /** The joins and array joins of a FROM, outermost first. */
    default Stream<Relation> joins() {
        return Stream.empty();
    }

    /** This and every relation that it reads, also in subqueries. The innermost come first. */
    default Stream<Relation> walk() {
        Stream<Relation> subqueries = expressions().stream().flatMap(Relation::subqueries);
        return Stream.concat(Stream.concat(inputs().stream(), subqueries).flatMap(Relation::walk), Stream.of(this));
    }

    private static Stream<Relation> subqueries(Expression expression) {
        return expression
                .walk()
                .flatMap(part -> part instanceof Lambda lambda
                        ? subqueries(lambda.body())
                        : part instanceof Subquery subquery ? Stream.of(subquery.relation()) : Stream.empty());
    }
}
