package io.clickhousex.tools.analysis;

/**
 * The rows that share a value, a pattern or a bucket.
 *
 * @param hits how many of them are in focus
 * @param example of a pattern
 */
record RowGroup(String value, long rows, long hits, String example) {
    RowGroup(long rows, long hits) {
        this("", rows, hits, "");
    }

    RowGroup plus(RowGroup other) {
        return new RowGroup(value, rows + other.rows, hits + other.hits, example);
    }
}
