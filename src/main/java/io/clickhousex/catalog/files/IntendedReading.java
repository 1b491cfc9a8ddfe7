package io.clickhousex.catalog.files;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.FileRereading;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads each file of a statement as it is plainly meant, where the engine alone would not. */
public final class IntendedReading {
    /** A glob with more files is left as it is, since each must be looked at. */
    private static final int MAX_FILES = 100;

    private static final int FIRST_FILES = 10;

    private IntendedReading() {}

    /** Throws a {@link UserException} for a kind of file that the engine cannot read. */
    public static ReadStatement of(GatewayCall call, ReadStatement statement) {
        if (call.embedded().flatMap(EmbeddedDsn::files).isEmpty()) {
            return statement;
        }
        ReadStatement withSheets = FileRereading.asInputs(
                statement,
                (read, name) -> Optional.of(new DataFile(call, read))
                        .filter(DataFile::isWorkbook)
                        .map(file -> new WorkbookPath(file).table(name)));
        return FileRereading.apply(withSheets, read -> choose(new DataFile(call, read)));
    }

    /** A select of all that one path holds. */
    static ReadStatement allOf(GatewayCall call, String path) {
        return of(
                call, Guard.read("SELECT * FROM file(" + SqlQuoting.literal(path) + ")", Map.of(), new Catalog(call)));
    }

    /** One for each file that was read otherwise than written. */
    static Stream<String> notes(GatewayCall call, ReadStatement statement) {
        return statement.rereadings().stream()
                .filter(how -> !how.causes().isEmpty())
                .map(how -> new DataFile(call, how.read()).shown() + " was read to suit its form: "
                        + String.join("; ", how.causes()) + ".");
    }

    /** The statement's first file, with the columns that the statement sees. */
    static DataFile firstFile(GatewayCall call, ReadStatement statement) {
        return new DataFile(
                call,
                statement.rereadings().isEmpty()
                        ? FileRead.in(statement).get(0)
                        : statement.rereadings().get(0).sent());
    }

    private static FileRereading choose(DataFile file) {
        requireReadable(file);
        FileRereading unchanged = new FileRereading(file.read(), List.of());
        if (file.read().format().equalsIgnoreCase("One")) {
            return unchanged;
        }
        try {
            List<String> causes = new ArrayList<>();
            Optional<String> path = MarkerFiles.pathWithout(file);
            path.ifPresent(other -> causes.add("it stands for the data files alone, not marker or hidden ones"));
            return ofData(file.with(file.read().at(path.orElse(file.path()))), causes);
        } catch (UserException unreadable) {
            // The statement meets the same fault, and explains it.
            return unchanged;
        }
    }

    private static FileRereading ofData(DataFile file, List<String> causes) {
        if (file.read().format().isEmpty() && DataFile.extension(file.path()).equals("log")) {
            boolean json = file.sample(Long.MAX_VALUE).head().matches("(?s)\\s*\\{\\s*\".*");
            causes.add(json ? "it is a log of JSON lines" : "it is a log, with each line in the column line");
            return new FileRereading(file.read().inFormat(json ? "JSONEachRow" : "LineAsString"), causes);
        }
        if (file.kind() == DataFile.Kind.JSON || file.kind() == DataFile.Kind.OTHER) {
            return new FileRereading(file.read(), causes);
        }
        List<DataFile.Match> matches = file.matches(MAX_FILES + 1);
        Optional<IntendedLayout> layout = sharedLayout(file, matches).filter(found -> !found.isUnwantedBy(file.read()));
        List<String> all = new ArrayList<>(causes);
        layout.ifPresent(found -> all.addAll(found.causes()));
        DataFile split =
                layout.map(found -> file.with(found.applyTo(file.read()))).orElse(file);
        if (matches.stream()
                .limit(FIRST_FILES)
                .noneMatch(match -> GuessCheck.columns(split.part(match), match).isEmpty())) {
            return new FileRereading(split.read(), all);
        }
        // Where something else is wrong too, the statement stays as written, and its note or error tells all.
        return Optional.of(matches.get(0))
                .filter(first -> matches.size() == 1)
                .flatMap(only -> BlankLines.headerAlone(split, only, all))
                .or(() -> matches.size() > MAX_FILES ? Optional.empty() : RenamedColumns.of(split, matches, all))
                .or(() -> BlankLines.passOver(split, matches, all))
                .orElseGet(() -> new FileRereading(file.read(), causes));
    }

    /** Settings hold for all files of a glob, so all must want the same. */
    private static Optional<IntendedLayout> sharedLayout(DataFile file, List<DataFile.Match> matches) {
        return matches.stream()
                .limit(matches.size() > MAX_FILES ? 0 : 1)
                .flatMap(first -> IntendedLayout.of(file.part(first), first).stream())
                .filter(layout -> matches.stream()
                        .skip(1)
                        .allMatch(match -> IntendedLayout.of(file.part(match), match)
                                .filter(other -> other.applyTo(file.read()).equals(layout.applyTo(file.read())))
                                .isPresent()))
                .findFirst();
    }

    private static void requireReadable(DataFile file) {
        String archive = DataFile.extension(file.path().split(" *::", 2)[0]);
        String fault = switch (archive) {
            case "xls", "xlsx", "xlsb", "ods", "numbers" ->
                " is a kind of workbook that is not read here. Save it as .xlsx, or the sheet as CSV.";
            case "zip", "7z", "rar" -> " is an archive that the engine cannot open. Unpack it.";
            case "sqlite", "sqlite3", "db", "duckdb" ->
                " is another program's database, which is not read here. Export its tables as CSV or Parquet.";
            case "tar" ->
                file.path().contains("::") ? "" : " is an archive. Name a file in it, as in file('a.tar :: b.csv').";
            default -> "";
        };
        if (!fault.isEmpty() && file.read().format().isEmpty()) {
            throw new UserException(file.shown() + fault);
        }
    }
}
