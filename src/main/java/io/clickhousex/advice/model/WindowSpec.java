package io.clickhousex.advice.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * What follows OVER.
 *
 * @param frame as SQL, or empty for the default, which ends at the current row
 */
public record WindowSpec(List<Expression> partition, List<SortKey> order, String frame) {
    Stream<Expression> keys() {
        return Stream.concat(partition.stream(), order.stream().map(SortKey::value));
    }
}
