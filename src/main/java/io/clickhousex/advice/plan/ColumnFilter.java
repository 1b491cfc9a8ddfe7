package io.clickhousex.advice.plan;

/**
 * One condition of a plan's filter, on one column.
 *
 * @param subject the expression that an index for it would hold, such as {@code lower(body)} or {@code mapValues(tags)}
 */
record ColumnFilter(String column, Shape shape, String subject) {
    /** What kind of index can serve a condition. */
    enum Shape {
        /** The column is compared with constants, which an order by it serves. */
        SEEK,
        /** It is compared inside a function, or in an OR with other columns. */
        COMPUTED,
        /** An element of an array or a map, or a whole sentence, is looked up. */
        LOOKUP,
        WORD,
        SUBSTRING,
        /** A negation, or a comparison of columns. No index drops what it drops. */
        BROAD
    }

    boolean isIndexable() {
        return shape != Shape.BROAD;
    }
}
