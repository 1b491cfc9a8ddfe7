package io.clickhousex.advice.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * Two relations side by side. A comma is a CROSS join, and USING is given as equalities.
 *
 * @param kind INNER, LEFT, RIGHT, FULL, CROSS or PASTE
 * @param strictness ALL, ANY, ASOF, SEMI, ANTI, or empty
 * @param isGlobal whether the right side is read once and sent to each shard of the left
 */
public record Join(
        int id,
        String kind,
        String strictness,
        boolean isGlobal,
        Relation left,
        Relation right,
        List<Expression> expressions)
        implements Relation {
    /** Whether it gives the rows of the right side that have no match. */
    public boolean keepsRight() {
        return kind.matches("RIGHT|FULL");
    }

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
