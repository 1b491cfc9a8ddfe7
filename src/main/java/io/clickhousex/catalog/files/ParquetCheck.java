package io.clickhousex.catalog.files;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the columns of a Parquet file that the engine has no like type for. */
final class ParquetCheck {
    /** The definition levels beyond those of repetition count what may be NULL on the way to a value. */
    private static final String FACTS = """
            leaf.path, leaf.logical_type, leaf.max_definition_level - leaf.max_repetition_level,
            arrayExists(g -> arrayExists(c -> c.path = leaf.path AND ifNull(c.statistics.null_count, 1) > 0, g.columns), row_groups)""";

    private ParquetCheck() {}

    static List<FileFinding> of(DataFile file) {
        String format = file.read().format().isEmpty()
                ? DataFile.extension(file.path())
                : file.read().format();
        List<ResultColumn> columns = format.equalsIgnoreCase("parquet") ? file.columnsOrNone(Map.of()) : List.of();
        if (columns.isEmpty()) {
            return List.of();
        }
        List<List<String>> leaves =
                file.readAs(List.of("ParquetMetadata")).select(FACTS, " ARRAY JOIN columns AS leaf");
        Map<String, String> durations = ArrowDurations.in(Environment.literalPath(file.path()));
        return columns.stream()
                .flatMap(column -> Optional.ofNullable(durations.get(column.name()))
                        .map(unit -> "is a duration, read as a number of " + unit + ".")
                        .or(() -> leaves.stream()
                                .flatMap(leaf -> trouble(column, leaf).stream())
                                .findFirst())
                        .map(text -> file.inColumn(column.name(), text))
                        .stream())
                .toList();
    }

    /** The message for a date that the engine's own type cannot hold. */
    static String farDates(DataFile file) {
        List<ResultColumn> columns = file.columns();
        String dates = columns.stream()
                .filter(column -> column.dataType().is("Date32"))
                .map(column ->
                        "fromModifiedJulianDay(%1$s + 40587) AS %1$s".formatted(SqlQuoting.identifier(column.name())))
                .collect(Collectors.joining(", "));
        String days = DataFile.structure(columns.stream()
                .map(column -> new ResultColumn(column.name(), DataType.replacing(column.type(), "Date32", "Int32")))
                .toList());
        String table = "file(" + file.shown() + ", 'Parquet', " + SqlQuoting.literal(days) + ")";
        return file.shown() + " has a date outside the years 1900 to 2299. To read its dates as "
                + (dates.isEmpty()
                        ? "days since 1970, use " + table
                        : "text, use (SELECT * REPLACE (" + dates + ") FROM " + table + ")");
    }

    private static Optional<String> trouble(ResultColumn column, List<String> leaf) {
        if (leaf.get(0).equals(column.name())) {
            return Optional.of("is a time of day, read as that time on 1970-01-01.")
                    .filter(text ->
                            leaf.get(1).startsWith("Time(") && column.dataType().isDateTime());
        }
        boolean mayBeNull = Integer.parseInt(leaf.get(2)) > (column.dataType().contains("Nullable") ? 1 : 0);
        return Optional.of("may hold NULLs, which are read as empty values and cannot be told from them.")
                .filter(text -> leaf.get(0).startsWith(column.name() + ".")
                        && !column.dataType().isNullable()
                        && mayBeNull
                        && leaf.get(3).equals("1"));
    }
}
