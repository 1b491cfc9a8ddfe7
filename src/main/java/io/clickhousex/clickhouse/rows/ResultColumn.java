package io.clickhousex.clickhouse.rows;

import io.clickhousex.sql.lex.DataType;

/** A column of a result, with its type as ClickHouse spells it. */
public record ResultColumn(String name, String type, DataType dataType) {
    public ResultColumn(String name, String type) {
        this(name, type, DataType.of(type));
    }

    /** The type's name without arguments and wrappers: {@code DateTime} for {@code Nullable(DateTime('UTC'))}. */
    public String baseType() {
        return dataType().unwrapped().name();
    }

    boolean isText() {
        return dataType().is("String", "FixedString", "Enum8", "Enum16", "JSON", "AggregateFunction");
    }

    public boolean mayBeEmpty() {
        DataType read = dataType();
        return !read.isNumber()
                && !read.isTemporal()
                && !read.is("IPv4", "IPv6", "UUID", "Bool", "Array", "Map", "Tuple");
    }
}
