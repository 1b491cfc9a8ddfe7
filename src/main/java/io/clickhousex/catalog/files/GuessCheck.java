package io.clickhousex.catalog.files;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.rules.FormatSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The engine guesses columns from the start of one file. What does not fit later is dropped, clamped or cast. */
final class GuessCheck {
    private static final String ROWS = "input_format_max_rows_to_read_for_schema_inference";
    private static final int GUESSED_ROWS = 25_000;
    private static final String ALL_ROWS = "10000000";

    private record Seen(DataFile file, List<ResultColumn> columns) {}

    private GuessCheck() {}

    /** Compares the guess with one from all rows. */
    static List<FileFinding> ofLaterRows(DataFile file, long bytes, List<ResultColumn> guessed) {
        boolean isShort = bytes < GUESSED_ROWS && !file.isPacked();
        if (isShort
                || guessed.isEmpty()
                || file.read().givesColumns()
                || file.read().isOn(ROWS)) {
            return List.of();
        }
        List<ResultColumn> whole = file.columnsOrNone(Map.of(ROWS, ALL_ROWS));
        List<FileFinding> findings = new ArrayList<>();
        for (int i = 0; i < whole.size(); i++) {
            ResultColumn column = whole.get(i);
            // Where a late text makes every column a String, the header is no longer found.
            Optional<ResultColumn> early = file.kind() != DataFile.Kind.JSON && i < guessed.size()
                    ? Optional.of(guessed.get(i))
                    : named(guessed, column.name());
            if (early.filter(same -> same.type().equals(column.type())).isEmpty()) {
                String name = early.orElse(column).name();
                findings.add(new FileFinding(
                        name,
                        "Types are guessed from the first 25,000 rows, and later ones of " + file.shown()
                                + (early.isPresent() ? " do not fit " : " add ") + CompactText.prose(name, 60)
                                + ". Add SETTINGS " + ROWS + " = " + ALL_ROWS));
            }
        }
        return findings;
    }

    /** Compares the files of a glob with each other. */
    static Optional<String> ofOtherFiles(DataFile glob, List<DataFile.Match> matches) {
        if (matches.size() < 2 || glob.read().givesColumns()) {
            return Optional.empty();
        }
        List<Seen> files = matches.stream()
                .map(match -> new Seen(glob.part(match), columns(glob.part(match), match)))
                .filter(seen -> seen.columns().stream()
                        .anyMatch(column -> !column.name().matches("c\\d+")))
                .toList();
        return files.stream()
                .flatMap(one -> files.stream().flatMap(other -> difference(one, other).stream()))
                .findFirst()
                .map(cause ->
                        cause + ". A glob takes the columns of one file; give them all as file's third argument.");
    }

    private static Optional<String> difference(Seen one, Seen other) {
        for (ResultColumn column : one.columns()) {
            if (!one.file().read().uses(column.name())) {
                continue;
            }
            String has = one.file().shown() + " has " + CompactText.prose(column.name(), 60);
            Optional<ResultColumn> twin = named(other.columns(), column.name());
            if (twin.isEmpty()) {
                return Optional.of(has + ", which " + other.file().shown() + " lacks");
            }
            // Text that does not fit mostly fails to parse, but a typed value is cast.
            if (one.file().kind() == DataFile.Kind.OTHER
                    && !twin.get().baseType().equals(column.baseType())) {
                return Optional.of(has + " as " + column.baseType() + ", and "
                        + other.file().shown() + " as " + twin.get().baseType());
            }
        }
        return Optional.empty();
    }

    /** The engine's guess for this version of a file or glob. */
    static List<ResultColumn> columns(DataFile file, DataFile.Match match) {
        return file.recall("file columns", match, () -> file.columnsOrNone(Map.of()));
    }

    private static Optional<ResultColumn> named(List<ResultColumn> columns, String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** A folder named like {@code year=2026} adds a column, which hides one of that name in the file. */
    static List<FileFinding> ofPartitions(DataFile file) {
        if (!file.path().contains("=")) {
            return List.of();
        }
        // The format One reads nothing, so it shows what the folders add under the settings in force.
        List<String> added = file.readAs(List.of("One")).columnsOrNone(Map.of()).stream()
                .map(ResultColumn::name)
                .filter(file::liesUnder)
                .toList();
        if (added.isEmpty()) {
            return List.of();
        }
        return file.readAs(file.argumentsWith("auto")).columnsOrNone(Map.of(FormatSettings.PARTITIONS, "0")).stream()
                .map(ResultColumn::name)
                .filter(added::contains)
                .map(name -> file.inColumn(
                        name,
                        "comes from the folder's name, not"
                                + " from the file's own column. For that, add SETTINGS " + FormatSettings.PARTITIONS
                                + " = 0"))
                .toList();
    }
}
