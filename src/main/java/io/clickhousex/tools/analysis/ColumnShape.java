package io.clickhousex.tools.analysis;

import io.clickhousex.sql.lex.DataType;

/** What a column's type lets a summary say of it. */
enum ColumnShape {
    NUMBER,
    TIME,
    TEXT,
    /** Any other single value, such as an enum, a UUID or a tuple. */
    LABEL,
    MAP,
    JSON,
    ARRAY,
    /** Aggregate states, and a column of nothing but NULL. */
    OPAQUE;

    static ColumnShape of(DataType type) {
        if (type.contains("AggregateFunction") || type.is("Nothing")) {
            return OPAQUE;
        }
        return switch (type.unwrapped().name()) {
            case "Date", "Date32", "DateTime", "DateTime64" -> TIME;
            case "String" -> TEXT;
            case "Map" -> MAP;
            case "JSON" -> JSON;
            case "Array", "Nested" -> ARRAY;
            default -> type.isNumber() ? NUMBER : LABEL;
        };
    }

    boolean isSingleValue() {
        return this == NUMBER || this == TIME || this == TEXT || this == LABEL;
    }
}
