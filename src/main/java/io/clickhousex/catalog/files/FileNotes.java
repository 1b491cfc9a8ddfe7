package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Brief;
import io.clickhousex.clickhouse.Column;
import io.clickhousex.clickhouse.ErrorCodes;
import io.clickhousex.clickhouse.QueryFailure;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.core.Json;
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
    private static final int CANNOT_STAT = 400;
    private static final int NO_STRUCTURE = 636;
    private static final Pattern BLAMED = Pattern.compile("\\(in file/uri (/.*?)\\)[.:]");
    private static final String LIST_FILES = " SELECT _path FROM file('**/*', 'One') lists the files.";

    private FileNotes() {}

    public static List<String> on(Visit visit, ReadStatement statement) {
        return on(visit, FileRead.in(statement), Optional.empty());
    }

    /** The message for a failed statement, given the one that it would have without regard to files. */
    public static String explain(Visit visit, ReadStatement statement, QueryFailure failure, String usual) {
        List<FileRead> reads = FileRead.in(statement);
        Matcher blamed = BLAMED.matcher(failure.serverText());
        Optional<String> culprit = blamed.find() ? Optional.of(blamed.group(1)) : Optional.empty();
        if (failure.code() == CANNOT_STAT || failure.serverText().contains("no files with provided path")) {
            return "No such file"
                    + reads.stream()
                            .map(read -> new DataFile(visit, read.path(), read))
                            .filter(file -> matches(file).isEmpty())
                            .findFirst()
                            .map(file -> ": " + file.shown())
                            .orElse("")
                    + "." + LIST_FILES;
        }
        String notes = String.join(" ", on(visit, reads, culprit));
        if (failure.code() == NO_STRUCTURE && !notes.isEmpty()) {
            return notes;
        }
        if (failure.code() == ErrorCodes.UNKNOWN_IDENTIFIER && reads.size() == 1) {
            DataFile file = new DataFile(visit, reads.get(0).path(), reads.get(0));
            String names =
                    file.columnsOrNone(Map.of()).stream().map(Column::name).collect(joining(", "));
            return (usual.replace(
                                    "system.columns lists the columns.",
                                    file.shown() + " has " + Brief.prose(names, 400) + ".")
                            + " " + notes)
                    .strip();
        }
        boolean unexplained = notes.isEmpty() && culprit.isPresent() && failure.code() != NO_STRUCTURE;
        return unexplained
                ? usual + " Types are guessed from the first 25,000 rows; give the columns as file's third argument."
                : (usual + " " + notes).strip();
    }

    static List<String> on(Visit visit, List<FileRead> reads, Optional<String> culprit) {
        List<String> notes = new ArrayList<>();
        for (FileRead read : reads.subList(0, Math.min(reads.size(), MAX_PATHS))) {
            DataFile named = new DataFile(visit, read.path(), read);
            if (DataFile.extension(read.path()).equals("parquet")
                    && !read.givesColumns()
                    && !read.path().matches("(?s).*[*?{].*")) {
                continue;
            }
            List<DataFile.Match> matches = matches(named);
            if (matches.isEmpty()) {
                notes.add(named.shown() + " matches no file." + LIST_FILES);
            }
            // The files of a glob are mostly alike, so one speaks for all.
            Stream.concat(
                            culprit.stream()
                                    .filter(path -> reads.size() == 1)
                                    .flatMap(path -> matches(new DataFile(visit, path, read)).stream()),
                            matches.stream())
                    .map(match -> notes(new DataFile(visit, match.path(), read), match))
                    .filter(found -> !found.isEmpty())
                    .findFirst()
                    .ifPresent(notes::addAll);
            GuessCheck.ofOtherFiles(named, matches).ifPresent(notes::add);
        }
        return notes.stream().distinct().limit(MAX_NOTES).toList();
    }

    private static List<String> notes(DataFile file, DataFile.Match match) {
        FileRead read = file.read();
        if (DataFile.extension(file.path()).matches("xlsx?|ods|numbers")) {
            return List.of(file.shown() + " is a workbook, which the engine cannot read. Save the sheet as CSV.");
        }
        if (file.kind() == DataFile.Kind.OTHER) {
            return List.of();
        }
        Finding[] findings = file.visit()
                .facts()
                .recall(
                        file.key("file", match),
                        Finding[].class,
                        () -> Json.write(examine(file, match)),
                        text -> Json.tree(text)
                                .valueStream()
                                .map(pair -> new Finding(
                                        pair.path(0).asText(), pair.path(1).asText()))
                                .toArray(Finding[]::new));
        return Stream.of(findings)
                .filter(finding -> finding.column().isEmpty() || read.uses(finding.column()))
                .map(Finding::text)
                .toList();
    }

    private static List<List<String>> examine(DataFile file, DataFile.Match match) {
        return findings(file, match.bytes()).stream()
                .map(finding -> List.of(finding.column(), finding.text()))
                .toList();
    }

    private static List<Finding> findings(DataFile file, long bytes) {
        Sample sample = file.sample(bytes);
        if (sample.head().isBlank()) {
            return List.of(Finding.ofFile(file.shown() + " is empty. Leave it out."));
        }
        if (sample.isUtf16()) {
            return List.of(Finding.ofFile(file.shown() + " is UTF-16, which the engine misreads. Save it as UTF-8."));
        }
        List<Column> columns = file.columnsOrNone(Map.of());
        List<Finding> findings = new ArrayList<>(
                file.kind() == DataFile.Kind.JSON
                        ? new JsonLinesCheck(file, sample, columns).findings()
                        : DelimitedCheck.of(file, sample, columns).findings());
        sample.first(line -> !line.isUtf8())
                .ifPresent(line -> findings.add(Finding.ofFile(file.shown() + " is not UTF-8 (line " + line.number()
                        + "), so text with accents will not match. Save it as UTF-8, or use"
                        + " convertCharset(column, 'windows-1252', 'utf-8') with its encoding.")));
        if (file.isQuickToParse(bytes)) {
            if (file.kind() == DataFile.Kind.COMMAS) {
                file.openQuote()
                        .ifPresent(line -> findings.add(
                                0,
                                Finding.ofFile(file.shown() + " has a quote at line " + line
                                        + " that is never closed, so the rest is read as one field. Mend the file.")));
            }
            findings.addAll(GuessCheck.ofLaterRows(file, bytes, columns));
        }
        return findings;
    }

    private static List<DataFile.Match> matches(DataFile file) {
        try {
            return file.matches(MAX_FILES_A_GLOB);
        } catch (QueryFailure failure) {
            if (failure.code() != CANNOT_STAT && !failure.serverText().contains("doesn't exist")) {
                throw failure;
            }
            return List.of();
        }
    }
}
