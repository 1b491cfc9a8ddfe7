package io.clickhousex.advice.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * A relation with a row for each element of some arrays.
 *
 * @param names those of the elements, which are columns whose source is this id
 * @param expressions the arrays
 */
public record ArrayJoin(int id, Relation input, boolean isLeft, List<String> names, List<Expression> expressions)
        implements Relation {
    @Override
    public List<Relation> inputs() {
        return List.of(input);
    }

    @Override
    public Stream<Relation> sources() {
        return input.sources();
    }

    @Override
    public Stream<Relation> joins() {
        return Stream.concat(Stream.of(this), input.joins());
    }
}
