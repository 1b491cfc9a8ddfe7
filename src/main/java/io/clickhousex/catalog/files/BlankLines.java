package io.clickhousex.catalog.files;

import io.clickhousex.catalog.files.layout.FileHead;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.FileRereading;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A blank line keeps the engine from guessing a file's columns, and is no row. */
final class BlankLines {
    static final Map<String, String> UNEVEN =
            Map.of(DelimitedCheck.RAGGED, "1", "input_format_tsv_allow_variable_number_of_columns", "1");
    static final Map<String, String> NO_HEADER =
            Map.of("input_format_csv_detect_header", "0", "input_format_tsv_detect_header", "0");

    private BlankLines() {}

    /** The engine guesses no columns from a header with no rows below it. */
    static Optional<FileRereading> headerAlone(DataFile file, DataFile.Match only, List<String> causes) {
        DelimitedCheck check = DelimitedCheck.of(file.part(only));
        FileHead sample = check.sample();
        List<String> names = check.layout().top();
        if (!check.promisesHeader()
                || sample.isCut()
                || sample.isUtf16()
                || check.layout().hasRowsBelowTop()
                || names.stream().anyMatch(String::isBlank)) {
            return Optional.empty();
        }
        String texts = DataFile.structure(names.stream()
                .map(name -> new ResultColumn(name, "Nullable(String)"))
                .toList());
        FileRead read = file.readAs(file.argumentsWith(texts)).read();
        return Optional.of(new FileRereading(read, with(causes, "it has no rows, so its columns are text")));
    }

    /** Empty unless blank lines are all that is wrong. Allowing uneven rows outright would drop or invent values. */
    static Optional<FileRereading> passOver(DataFile file, List<DataFile.Match> matches, List<String> causes) {
        DataFile lenient = file.with(file.read().withDefaults(UNEVEN));
        List<ResultColumn> columns = lenient.columnsOrNone(Map.of());
        if (columns.isEmpty()) {
            // The search for a header fails on a blank second line.
            lenient = file.with(lenient.read().withDefaults(NO_HEADER));
            columns = lenient.columnsOrNone(Map.of());
        }
        // A name that is not UTF-8 cannot be given back to the engine.
        if (columns.size() < 2 || !columns.stream().map(ResultColumn::name).allMatch(RenamedColumns::isUtf8)) {
            return Optional.empty();
        }
        // Once it has the columns, the engine passes over blank lines at the end.
        DataFile strict = file.readAs(file.argumentsWith(DataFile.structure(columns)));
        if (parses(strict)) {
            String cause = DelimitedCheck.of(file.part(matches.get(0))).layout().hasOpenEnds()
                    ? "its rows end in a delimiter"
                    : matches.size() == 1 ? "it ends in a blank line" : "a file ends in a blank line or has no rows";
            return Optional.of(new FileRereading(lenient.read(), strict.read(), List.of(), with(causes, cause)));
        }
        List<ResultColumn> own = columns.stream()
                .filter(column -> !file.part(matches.get(0)).liesUnder(column.name()))
                .toList();
        if (own.stream().allMatch(column -> column.dataType().isNullable()) && isEvenOtherwise(lenient, own.size())) {
            return Optional.of(new FileRereading(
                    lenient.read(),
                    lenient.read(),
                    own.stream().map(ResultColumn::name).toList(),
                    with(causes, "it has blank lines, so rows with no value are left out")));
        }
        return Optional.empty();
    }

    /** A fault beyond the rows that types are guessed from is the statement's own error. */
    private static boolean parses(DataFile file) {
        try {
            file.select("ignore(*)", " LIMIT 1 OFFSET 30000");
            return true;
        } catch (QueryFailure uneven) {
            return false;
        }
    }

    /** Reads one column more than the file has. A field that a row lacks is NULL, and an empty one is not. */
    private static boolean isEvenOtherwise(DataFile lenient, int width) {
        List<ResultColumn> places = IntStream.rangeClosed(1, width + 1)
                .mapToObj(i -> new ResultColumn("c" + i, "Nullable(String)"))
                .toList();
        FileRead byPlace = lenient.readAs(lenient.argumentsWith(DataFile.structure(places)))
                .read()
                .inFormat(lenient.kind() == DataFile.Kind.TABS ? "TSV" : "CSV")
                .withDefaults(
                        Map.of("input_format_csv_empty_as_default", "0", "input_format_tsv_empty_as_default", "0"));
        String uneven = "countIf(c" + (width + 1) + " IS NOT NULL OR (c" + width
                + " IS NULL AND (c1 != '' OR c2 IS NOT NULL)))";
        return lenient.with(byPlace).select(uneven, "").get(0).get(0).equals("0");
    }

    static List<String> with(List<String> causes, String cause) {
        return Stream.concat(causes.stream(), Stream.of(cause)).toList();
    }
}
