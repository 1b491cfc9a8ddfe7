package io.clickhousex.advice.change.values;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures what becomes of a column's values in another type. Both types are spelt as the engine spells them. */
record ValueConversion(String column, String fromType, String toType) {
    /** The engine's numbers for a value that cannot be parsed, converted or held. */
    private static final Set<Integer> MISFITS = Set.of(
            6, 25, 26, 27, 32, 38, 41, 43, 48, 53, 69, 70, 72, 117, 130, 131, 321, 349, 376, 407, 467, 675, 676, 691);

    private static final int CELLS = 7;

    /**
     * Counts of values.
     *
     * @param failed those that cannot be converted, of which {@code failure} shows one
     * @param changed those that become another value, of which {@code change} shows one
     * @param overflowed those of the changed times and floats that are out of range, of which {@code overflow} shows one
     * @param nulls NULLs that the new type cannot hold
     * @param error the engine's words, if a value fails and we cannot count how many do
     */
    record Outcome(
            long total,
            long failed,
            String failure,
            long changed,
            String change,
            long overflowed,
            String overflow,
            long nulls,
            String error) {}

    DataType from() {
        return DataType.of(fromType);
    }

    DataType to() {
        return DataType.of(toType);
    }

    boolean keepsAll() {
        return TypeWidening.keepsAll(from(), to());
    }

    /** Whether a value that cannot be converted becomes NULL, with no error. */
    boolean givesNullForMisfits() {
        return to().isNullable()
                && from().is("String", "FixedString")
                && !TypeWidening.isEnum(to())
                && !to().is("Bool");
    }

    /** One read serves all the columns, unless a value makes it fail. */
    static List<Outcome> measure(ChangeProbe probe, String rows, List<ValueConversion> all) {
        try {
            return read(probe, rows, all, "CAST");
        } catch (QueryFailure failure) {
            if (!MISFITS.contains(failure.code())) {
                throw failure;
            }
            return all.size() > 1
                    ? all.stream()
                            .map(one -> measure(probe, rows, List.of(one)).get(0))
                            .toList()
                    : List.of(all.get(0).afterFailure(probe, rows, failure));
        }
    }

    /** The accurate cast gives NULL for most values on which the plain one throws. */
    private Outcome afterFailure(ChangeProbe probe, String rows, QueryFailure failure) {
        try {
            Outcome counted =
                    read(probe, rows, List.of(this), "accurateCastOrNull").get(0);
            if (counted.failed > 0) {
                return new Outcome(counted.total, counted.failed, counted.failure, 0, "", 0, "", counted.nulls, "");
            }
        } catch (QueryFailure again) {
            if (!MISFITS.contains(again.code())) {
                throw again;
            }
        }
        return new Outcome(0, 0, "", 0, "", 0, "", 0, ChangeFinding.cause(failure));
    }

    private static List<Outcome> read(ChangeProbe probe, String rows, List<ValueConversion> all, String cast) {
        ProbeRow row = probe.row("SELECT count(), "
                + all.stream().map(one -> one.aggregates(cast)).collect(joining(", ")) + " FROM " + rows);
        return IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i).outcome(row, 1 + i * CELLS))
                .toList();
    }

    private Outcome outcome(ProbeRow row, int at) {

        return new Outcome(
                row.number(0),
                row.number(at),
                shown(row.text(at + 1), from()),
                row.number(at + 2),
                example(row.texts(at + 3)),
                row.number(at + 4),
                shown(row.text(at + 5), from()),
                row.number(at + 6),
                "");
    }

    private String example(List<String> pair) {
        return pair.isEmpty() ? "" : shown(pair.get(0), from()) + " becomes " + shown(pair.get(1), to());
    }

    private static String shown(String value, DataType type) {
        return type.isNumber() || type.is("Array", "Map", "Tuple", "Bool")
                ? NoteText.brief(value, 40)
                : NoteText.quoted(value);
    }

    private String aggregates(String cast) {
        String old = SqlQuoting.identifier(column);
        boolean isScalar = !to().is("Array", "Map", "Tuple", "AggregateFunction", "Variant", "Dynamic", "JSON");
        // A cast to a nullable type gives NULL for text that it cannot parse.
        String fresh = "%s(%s, %s)"
                .formatted(cast, input(old), SqlQuoting.literal(isScalar ? "Nullable(" + valueType() + ")" : toType));
        String failed = "isNotNull(%s) AND isNull(%s)".formatted(old, fresh);
        String changed = "isNotNull(%s) AND NOT (%s)".formatted(fresh, SameValue.test(old, from(), fresh, to(), 0));
        return "countIf(%1$s), minIf(%3$s, %1$s), countIf(%2$s), toJSONString(minIf([%3$s, %4$s], %2$s)), countIf(%6$s), minIf(%3$s, %6$s), %5$s"
                .formatted(
                        failed,
                        changed,
                        text(old),
                        text(to().is("Float32", "BFloat16") ? "toFloat64(" + fresh + ")" : fresh),
                        to().isNullable() ? "0" : "countIf(isNull(" + old + "))",
                        "ifNull(" + overflows(old, fresh) + ", 0)");
    }

    /** Rounding moves a time by less than two days in any zone, and leaves a float finite. */
    private String overflows(String old, String fresh) {
        if (Stream.of(from(), to()).allMatch(type -> type.is("Date", "Date32", "DateTime", "DateTime64"))) {
            return "abs(dateDiff('hour', toDateTime64(%s, 0), toDateTime64(%s, 0))) > 48".formatted(old, fresh);
        }
        return from().isFloat() && to().isFloat() ? "isFinite(%s) AND isInfinite(%s)".formatted(old, fresh) : "0";
    }

    /** What to cast, so that a value gives NULL just where the engine's own cast throws. That wraps text around in a small integer. */
    private String input(String old) {
        if (from().is("String", "FixedString")
                && !to().isNullable()
                && valueType().matches("U?Int(8|16|32)")) {
            return "CAST(%s, 'Nullable(%s)')".formatted(old, valueType().replaceFirst("\\d+", "64"));
        }
        if (from().isFloat() && to().isNumber() && !to().isFloat()) {
            return "if(isFinite(%1$s), ifNotFinite(%1$s, 0), NULL)".formatted(old);
        }
        return TypeWidening.isEnum(to()) ? knownToEnum(old) : old;
    }

    private static String text(String value) {
        return "toValidUTF8(leftUTF8(ifNull(toString(" + value + "), ''), 50))";
    }

    /** The new type without Nullable and the like around it. */
    private String valueType() {
        TokenSpan type = TokenSpan.of(toType);
        while (type.startsWith("Nullable", "LowCardinality", "SimpleAggregateFunction")) {
            List<TokenSpan> arguments = type.afterName().bracketed().split(",");
            type = arguments.get(arguments.size() - 1);
        }
        return type.text();
    }

    /** Every cast to an enum throws on a stranger, so those are made NULL first. A stored enum is kept by its number. */
    private String knownToEnum(String old) {
        boolean byName = from().is("String", "FixedString");
        String members = TokenSpan.of(valueType()).afterName().bracketed().split(",").stream()
                .map(member -> (byName ? member.before("=") : member.after("=")).text())
                .collect(joining(", "));
        return "if(%1$s IN (%2$s), %1$s, NULL)".formatted((byName ? "toString(" : "toInt64(") + old + ")", members);
    }
}
