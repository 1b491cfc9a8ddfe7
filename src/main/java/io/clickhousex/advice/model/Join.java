package io.clickhousex.advice.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * Two relations side by side. A comma is a CROSS join, and USING is given as equalities.
 *
 * @param kind INNER, LEFT, RIGHT, FULL, CROSS or PASTE
 * @param strictness ALL, ANY, ASOF, SEMI, ANTI, or empty
 */
public record Join(int id, String kind, String strictness, Relation left, Relation right, List<Expression> expressions)
        implements Relation {
    @Override
    public List<Relation> inputs() {
        return List.of(left, right);
    }

    @Override
    public Stream<Relation> sources() {
        return Stream.concat(left.sources(), right.sources());
    }

    @Override
    public Stream<Relation> joins() {
        return Stream.concat(Stream.of(this), Stream.concat(left.joins(), right.joins()));
    }
}
