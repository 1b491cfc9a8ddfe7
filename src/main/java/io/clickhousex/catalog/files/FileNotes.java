package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.files.layout.FileHead;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.ReadStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says where the engine misreads a statement's files, and how to read them rightly. */
public final class FileNotes {
    private static final int MAX_PATHS = 5;
    private static final int MAX_FILES_A_GLOB = 10;
    private static final int MAX_NOTES = 4;
    private static final long MAX_BYTES_FOR_QUOTES = 128 << 20;
    private static final int CANNOT_STAT = 400;
    private static final int NO_STRUCTURE = 636;
    private static final Pattern BLAMED = Pattern.compile("\\(in file/uri (/.*?)\\)[.:]");
    private static final String LIST_FILES = " SELECT _path FROM file('**/*', 'One') lists the files.";

    private FileNotes() {}

    public static List<String> on(GatewayCall call, ReadStatement statement) {
        List<String> settled = statement.rereadings().stream()
                .filter(how -> !how.filled().isEmpty())
                .map(how -> new DataFile(call, how.read()).shown() + DelimitedCheck.EMPTY_ROW)
                .toList();
        return Stream.concat(
                        IntendedReading.notes(call, statement),
                        misreadings(call, statement).stream()
                                .filter(note -> settled.stream().noneMatch(note::startsWith)))
                .distinct()
                .toList();
    }

    private static List<String> misreadings(GatewayCall call, ReadStatement statement) {
        List<DataFile> files = files(call, FileRead.in(statement)).toList();
        return few(Stream.concat(
                files.stream().limit(MAX_PATHS).flatMap(file -> onResult(file).stream()),
                files.stream()
                        .skip(MAX_PATHS)
                        .flatMap(file -> notChecked(file).stream())
                        .limit(1)));
    }

    /** The message for a failed statement, given the one that it would have without regard to files. */
    public static String explain(GatewayCall call, ReadStatement statement, QueryFailure failure, String usual) {
        List<FileRead> reads = FileRead.in(statement);
        Matcher blamed = BLAMED.matcher(failure.serverText());
        Optional<String> culprit = blamed.find() ? Optional.of(blamed.group(1)) : Optional.empty();
        if (failure.code() == ErrorCodes.UNKNOWN_TABLE || failure.code() == ErrorCodes.UNKNOWN_DATABASE) {
            return usual
                    + FileSchema.of(call)
                            .map(files -> files.suggestion(statement))
                            .orElse("");
        }
        if (failure.serverText().contains("out of allowed Date32 range")) {
            Optional<String> mend = files(call, reads)
                    .filter(file -> reads.size() == 1
                            || matches(file).stream().anyMatch(match -> culprit.equals(Optional.of(match.path()))))
                    .findFirst()
                    .map(ParquetCheck::farDates);
            if (mend.isPresent()) {
                return mend.get();
            }
        }
        if (failure.code() == CANNOT_STAT || failure.serverText().contains("no files with provided path")) {
            return "No such file"
                    + files(call, reads)
                            .filter(file -> matches(file).isEmpty())
                            .findFirst()
                            .map(file -> ": " + file.shown())
                            .orElse("")
                    + "." + howToList(call);
        }
        String notes = String.join(
                " ",
                few(files(call, reads)
                        .limit(MAX_PATHS)
                        .flatMap(file ->
                                ofFiles(file, matches(file), culprit.filter(path -> reads.size() == 1)).stream())
                        .map(FileFinding::text)));
        if (failure.code() == NO_STRUCTURE && !notes.isEmpty()) {
            return notes;
        }
        if (failure.code() == ErrorCodes.UNKNOWN_IDENTIFIER && reads.size() == 1) {
            DataFile file = IntendedReading.firstFile(call, statement);
            String names = file.columnsOrNone(Map.of()).stream()
                    .map(ResultColumn::name)
                    .collect(joining(", "));
            return (usual.replace(
                                    "system.columns lists the columns.",
                                    file.shown() + " has " + CompactText.prose(names, 400) + ".")
                            + " " + notes)
                    .strip();
        }
        boolean unexplained = notes.isEmpty()
                && culprit.isPresent()
                && failure.code() != NO_STRUCTURE
                && new DataFile(call, FileRead.of(culprit.get())).hasGuessedTypes();
        return unexplained
                ? usual + " Types are guessed from the first 25,000 rows; give the columns as file's third argument."
                : (usual + " " + notes).strip();
    }

    /** The culprit is the file that an error blames. */
    private static List<FileFinding> ofFiles(DataFile named, List<DataFile.Match> matches, Optional<String> culprit) {
        GatewayCall call = named.call();
        List<FileFinding> findings = new ArrayList<>();
        if (matches.isEmpty()) {
            findings.add(named.inFile(" matches no file." + howToList(call)));
        }
        // The files of a glob are mostly alike, so one speaks for all.
        Stream.concat(
                        culprit.stream().flatMap(path -> matches(new DataFile(call, path, named.read())).stream()),
                        matches.stream())
                .map(match -> ofFile(named.part(match), match))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .ifPresent(findings::addAll);
        GuessCheck.ofOtherFiles(named, matches)
                .map(text -> new FileFinding("", text))
                .ifPresent(findings::add);
        return findings;
    }

    private static Stream<DataFile> files(GatewayCall call, List<FileRead> reads) {
        return reads.stream().map(read -> new DataFile(call, read));
    }

    private static List<String> onResult(DataFile named) {
        List<String> notes = new ArrayList<>();
        try {
            List<DataFile.Match> matches = matches(named);
            List<FileFinding> findings = ofFiles(named, matches, Optional.empty());
            findings.forEach(finding -> notes.add(finding.text()));
            if (!matches.isEmpty() && named.part(matches.get(0)).hasGuessedTypes()) {
                notes.addAll(ValueCheck.of(named, matches)
                        .notes(findings.stream().map(FileFinding::column).collect(toSet())));
            }
        } catch (UserException refusedOrLate) {
            notes.addAll(notChecked(named));
        }
        return notes;
    }

    private static List<String> notChecked(DataFile file) {
        return file.hasGuessedTypes() ? List.of(ValueCheck.unchecked(file, "could not be checked")) : List.of();
    }

    /** That glob would be refused where it leads into a closed folder. */
    private static String howToList(GatewayCall call) {
        return call.embedded().filter(dsn -> !dsn.closed().isEmpty()).isPresent()
                ? " describe_schema lists the files."
                : LIST_FILES;
    }

    private static List<String> few(Stream<String> notes) {
        return notes.distinct().limit(MAX_NOTES).toList();
    }

    private static List<FileFinding> ofFile(DataFile file, DataFile.Match match) {
        return file.recall("file", match, () -> examine(file, match)).stream()
                .filter(finding -> finding.column().isEmpty() || file.read().uses(finding.column()))
                .toList();
    }

    private static List<FileFinding> examine(DataFile file, DataFile.Match match) {
        List<FileFinding> ofText =
                file.kind() == DataFile.Kind.OTHER ? ParquetCheck.of(file) : findings(file, match.bytes());
        return Stream.concat(ofText.stream(), GuessCheck.ofPartitions(file).stream())
                .toList();
    }

    private static List<FileFinding> findings(DataFile file, long bytes) {
        FileHead sample = file.sample(bytes);
        if (sample.head().isBlank()) {
            return List.of(file.inFile(" is empty. Leave it out."));
        }
        if (sample.isUtf16()) {
            return List.of(file.inFile(" is UTF-16, which the engine misreads. Save it as UTF-8."));
        }
        List<ResultColumn> columns = file.columnsOrNone(Map.of());
        List<FileFinding> findings = new ArrayList<>(
                file.kind() == DataFile.Kind.JSON
                        ? new JsonLinesCheck(file, sample, columns).findings()
                        : DelimitedCheck.of(file, sample, columns).findings());
        sample.first(line -> !line.isUtf8())
                .ifPresent(line -> findings.add(file.inFile(" is not UTF-8 (line " + line.number()
                        + "), so text with accents will not match. Save it as UTF-8, or use"
                        + " convertCharset(column, 'windows-1252', 'utf-8') with its encoding.")));
        if (file.kind() == DataFile.Kind.COMMAS && file.unpacked(bytes) <= MAX_BYTES_FOR_QUOTES) {
            file.openQuote()
                    .ifPresent(line -> findings.add(
                            0,
                            file.inFile(" has a quote at line " + line
                                    + " that is never closed, so the rest is read as one field. Mend the file.")));
        }
        if (file.isQuickToParse(bytes)) {
            findings.addAll(GuessCheck.ofLaterRows(file, bytes, columns));
        }
        return findings;
    }

    private static List<DataFile.Match> matches(DataFile file) {
        return matches(file, MAX_FILES_A_GLOB);
    }

    /** None where the engine would fail for want of a file. */
    static List<DataFile.Match> matches(DataFile file, int most) {
        try {
            return file.matches(most);
        } catch (QueryFailure failure) {
            if (failure.code() != CANNOT_STAT && !failure.serverText().contains("doesn't exist")) {
                throw failure;
            }
            return List.of();
        }
    }
}
