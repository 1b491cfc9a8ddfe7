package io.clickhousex.clickhouse.rows;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column of a result, with its type as ClickHouse spells it. */
public record ResultColumn(String name, String type) {
    private static final Pattern BASE =
            Pattern.compile("(?:Nullable\\(|LowCardinality\\(|SimpleAggregateFunction\\(\\w+, )*+(\\w*)");
    private static final Pattern NEVER_EMPTY =
            Pattern.compile("U?Int\\d+|B?Float\\d+|Decimal.*|Date.*|Time.*|IPv.|UUID|Bool|Array|Map|Tuple");

    /** The type's name without arguments and wrappers: {@code DateTime} for {@code Nullable(DateTime('UTC'))}. */
    public String baseType() {
        Matcher base = BASE.matcher(type);
        return base.lookingAt() ? base.group(1) : type;
    }

    boolean isText() {
        return switch (baseType()) {
            case "String", "FixedString", "Enum8", "Enum16", "JSON", "AggregateFunction" -> true;
            default -> false;
        };
    }

    public boolean mayBeEmpty() {
        return !NEVER_EMPTY.matcher(baseType()).matches();
    }
}
