package io.clickhousex.tools.analysis;

import io.clickhousex.sql.lex.DataType;
import java.util.Comparator;
import java.util.List;

/**
 * The exact counts of one breakdown, or of one key of a Map or JSON column. NULL is in no group.
 *
 * @param keyCount how many keys the column has, of which only the commonest get a tally
 * @param counted all its groups together
 * @param whole all the rows of the same read
 * @param commonest the largest groups first; all of them where they are buckets, or few enough patterns
 * @param unusual the groups whose share of focus rows is least like the whole's
 */
record GroupTally(
        ColumnBreakdown breakdown,
        String key,
        long keyCount,
        Form form,
        long groupCount,
        RowGroup counted,
        RowGroup whole,
        List<RowGroup> commonest,
        List<RowGroup> rarest,
        List<RowGroup> unusual) {
    /** What stands for a group. */
    enum Form {
        VALUE,
        PATTERN,
        /** The lower edge of a range of a key's numbers. */
        RANGE
    }

    boolean masked() {
        return form == Form.PATTERN;
    }

    ColumnFigures column() {
        return breakdown.column();
    }

    boolean is(ColumnBreakdown.Kind kind) {
        return breakdown.kind() == kind;
    }

    /** The column, or the key as SQL would reach it. */
    String subject() {
        String name = SummaryText.name(column().name());
        return is(ColumnBreakdown.Kind.MAP_KEYS)
                ? name + "[" + SummaryText.quoted(key) + "]"
                : key.isEmpty() ? name : name + "." + SummaryText.line(key, 60);
    }

    /** One of its values, as SQL takes it. */
    String shown(RowGroup group) {
        DataType type = column().type().unwrapped();
        DataType held = type.is("Map", "Array") ? type.argument(type.arguments().size() - 1) : type;
        if (is(ColumnBreakdown.Kind.JSON_KEYS)) {
            boolean isText = group.value().startsWith("\"");
            return isText ? SummaryText.quoted(group.value().substring(1)) : SummaryText.line(group.value(), 60);
        }
        return held.isNumber() || held.is("Bool", "Tuple", "Array")
                ? SummaryText.line(group.value(), 80)
                : SummaryText.quoted(group.value());
    }

    /** The buckets of numbers or times, from low to high. */
    List<RowGroup> inOrder() {
        return commonest.stream()
                .filter(bucket -> !bucket.value().endsWith("nan"))
                .sorted(Comparator.comparingDouble(bucket -> Double.parseDouble(bucket.value())))
                .toList();
    }
}
