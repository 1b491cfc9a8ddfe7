package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.files.layout.TypeGuessCheck;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads all rows of a file or glob as text, to find a value that its guessed type would change.
 *
 * @param first the first file of the glob
 * @param whole all its files together
 */
record ValueCheck(DataFile file, DataFile first, DataFile.Match whole) {
    /** About half a second's work. */
    private static final long MAX_BYTES = 16 << 20;

    private static final String CODE = "match(%1$s, '^(0[0-9]+|[+][0-9]{9,})$')";
    private static final String LONG_INTEGER = "length(%1$s) > 18 AND match(%1$s, '^[-+]?[0-9]+$') AND ";
    private static final String YEAR_LAST =
            "match(%1$s, '^[0-9][0-9]?([/.-][0-9][0-9]?[/.-][0-9][0-9]|[/. -]?[A-Za-z]+[/. -]?[0-9][0-9]($|[ T]))')";

    /** An hour that the engine's zone skips when its clocks go forward. */
    private static final String SKIPPED_HOUR =
            " OR match(%1$s, '^[0-9-]{10}[ T][0-9:.]{8,}$') AND toHour(toDateTime64OrZero(%1$s, 0)) != toUInt8OrZero(substring(%1$s, 12, 2))";

    /** By type, the condition under which a text is changed. The engine raises no error for any of these. */
    private static final Map<String, String> CHANGES = Map.of(
            "Int64", CODE + " OR " + LONG_INTEGER + "toInt64OrNull(%1$s) IS NULL",
            "UInt64", CODE + " OR " + LONG_INTEGER + "toUInt64OrNull(%1$s) IS NULL",
            "Float64", CODE + """
                     OR length(%1$s) > 15 AND toInt64OrZero(%1$s) != toInt64(toFloat64(toInt64OrZero(%1$s)))
                    OR length(%1$s) > 17 AND match(%1$s, '^[-+]?[0.]*[1-9]([.]?[0-9]){16}[0-9.]*[1-9]')""",
            "Date", """
                    match(%1$s, '^[0-9]{4}[^0-9][0-9]{2}[^0-9][0-9]{2}') AND toYYYYMMDD(toDateOrZero(%1$s))
                    != toUInt32OrZero(concat(left(%1$s, 4), substring(%1$s, 6, 2), substring(%1$s, 9, 2)))""",
            "DateTime", YEAR_LAST + SKIPPED_HOUR + """
                     OR match(%1$s, ':[0-9][0-9][.][0-9]*[1-9]')
                    OR (%1$s < '1970' OR %1$s >= '2106-02-07') AND match(%1$s, '^[0-9]{4}[^0-9]')""",
            "DateTime64", YEAR_LAST + SKIPPED_HOUR);

    /** A value that does not fit one of these is an error. */
    private static final Set<String> SAFE = Set.of("String", "Bool");

    static ValueCheck of(DataFile file, List<DataFile.Match> matches) {
        DataFile.Match first = matches.get(0);
        return new ValueCheck(file, file.part(first), matches.size() > 1 ? file.total() : first);
    }

    /** Passes over the columns that already have a note. */
    List<String> notes(Set<String> noted) {
        List<ResultColumn> columns = GuessCheck.columns(file, whole);
        List<ResultColumn> used = columns.stream()
                .filter(column -> file.read().uses(column.name()) && !SAFE.contains(column.baseType()))
                .filter(column -> !noted.contains(column.name()) && !first.liesUnder(column.name()))
                .toList();
        List<ResultColumn> plain = used.stream()
                .filter(column -> CHANGES.containsKey(column.baseType()))
                .toList();
        // Only a guess from all rows shows later keys, and what arrays and objects hold.
        boolean needsFullGuess = plain.size() < used.size()
                || (first.kind() == DataFile.Kind.JSON && file.read().uses("*"));
        if ((needsFullGuess && !first.isQuickToParse(whole.bytes()))
                || (!plain.isEmpty() && first.unpacked(whole.bytes()) > MAX_BYTES)) {
            return List.of(unchecked(file, "is too large to check"));
        }
        return plain.isEmpty() ? List.of() : changed(columns, plain);
    }

    static String unchecked(DataFile file, String why) {
        return file.shown() + " " + why + ": a late value that does not fit its guessed type may be changed. To be"
                + " sure, give wide types as file's third argument, like 'day Date32, n Int128, zip String'.";
    }

    private List<String> changed(List<ResultColumn> columns, List<ResultColumn> checked) {
        String select = checked.stream()
                .map(column -> firstChanged(column).formatted(SqlQuoting.identifier(column.name())))
                .collect(joining(", "));
        List<String> cells = file.recall(select, whole, () -> file.overText(select, columns));
        return IntStream.range(0, checked.size())
                .filter(i -> !cells.get(i).isEmpty())
                .mapToObj(i -> note(checked.get(i), cells.get(i)))
                .toList();
    }

    private String firstChanged(ResultColumn column) {
        String changed = "anyIf(%1$s, " + CHANGES.get(column.baseType()) + ")";
        String version = "if(max(match(%1$s, '" + TypeGuessCheck.ONE_DECIMAL + "')), anyIf(%1$s, match(%1$s, '"
                + TypeGuessCheck.ZERO_LAST + "')), '')";
        return column.baseType().equals("Float64") && first.kind() != DataFile.Kind.JSON
                ? "coalesce(nullIf(" + changed + ", ''), " + version + ")"
                : changed;
    }

    private String note(ResultColumn column, String cell) {
        String trouble = TypeGuessCheck.trouble(column, List.of(cell))
                .orElse("is read as " + column.baseType() + ", which changes " + TypeGuessCheck.quoted(cell) + "."
                        + TypeGuessCheck.GIVE_TYPES + "String or a wider type.");
        return file.inColumn(column.name(), trouble).text();
    }
}
