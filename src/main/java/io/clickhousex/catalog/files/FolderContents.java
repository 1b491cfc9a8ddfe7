package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.catalog.describe.SchemaSearch;
import io.clickhousex.catalog.files.FolderListing.Entry;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.lex.SqlQuoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks into a folder's files, for as long as a listing can wait. A file that cannot be read is passed over. */
final class FolderContents {
    private static final Duration TIME = Duration.ofSeconds(8);
    private static final int MAX_CHARS = 1_500;

    private static final int MOST_ALIKE = 3;

    /** The line starts with the file's path, and the rest of it is the same for the files of a family. */
    private record Found(Entry file, String line, long words) {
        List<String> kind() {
            return List.of(
                    file.family(),
                    line.substring(SqlQuoting.literal(file.name()).length() - 1));
        }
    }

    private FolderContents() {}

    /** Each entry's line, with the sheets of a workbook. */
    static List<String> lines(GatewayCall call, List<Entry> entries) {
        try (GatewayCall brief = call.within(TIME)) {
            return entries.stream()
                    .map(entry -> entry.line() + sheets(brief, entry))
                    .toList();
        }
    }

    /** Adds the columns and sheets whose names hold one of the words, those with the most first. */
    static ReplyBuilder addMatches(GatewayCall call, List<Entry> entries, List<String> words, ReplyBuilder report) {
        List<Found> found = new ArrayList<>();
        List<String> unread = new ArrayList<>();
        try (GatewayCall brief = call.within(TIME)) {
            for (Entry entry : entries) {
                try {
                    brief.requireTime();
                    names(brief, entry)
                            .forEach((line, name) -> found.add(new Found(
                                    entry,
                                    line,
                                    words.stream()
                                            .filter(name.toLowerCase(Locale.ROOT)::contains)
                                            .count())));
                } catch (UserException unreadableOrLate) {
                    unread.add(SqlQuoting.literal(entry.name()));
                }
            }
        }
        List<String> all = found.stream()
                .filter(match -> match.words() > 0)
                .sorted(Comparator.comparing(Found::words).reversed())
                .collect(Collectors.groupingBy(Found::kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(FolderContents::folded)
                .toList();
        List<String> shown = CompactText.within(all, MAX_CHARS);
        if (!shown.isEmpty()) {
            report.withdraw(SchemaSearch.NO_MATCH);
        }
        if (shown.size() < all.size()) {
            report.note("Not listed: " + (all.size() - shown.size()) + " more columns of files. Pass a longer word.");
        }
        if (!unread.isEmpty()) {
            report.note("The columns of " + CompactText.count(unread.size(), "file")
                    + " were not searched, being unreadable or for lack of time: "
                    + CompactText.prose(String.join(", ", unread), 200) + ".");
        }
        return report.append("matches", shown);
    }

    private static Stream<String> folded(List<Found> alike) {
        Found first = alike.get(0);
        return alike.size() <= MOST_ALIKE
                ? alike.stream().map(Found::line)
                : Stream.of(first.line() + ", also in " + (alike.size() - 1) + " more of "
                        + SqlQuoting.literal(first.file().family()));
    }

    private static String sheets(GatewayCall call, Entry entry) {
        DataFile file = new DataFile(call, FileRead.of(entry.name()));
        try {
            return file.isWorkbook() && entry.files() == 1
                    ? ", sheets "
                            + CompactText.prose(
                                    new WorkbookPath(file)
                                            .sheets().values().stream()
                                                    .map(sheet -> SqlQuoting.literal(sheet.name())
                                                            + (sheet.hidden() ? " (hidden)" : ""))
                                                    .collect(joining(", ")),
                                    300)
                    : "";
        } catch (UserException unreadableOrLate) {
            return "";
        }
    }

    /** Each name by the line that shows it. */
    private static Map<String, String> names(GatewayCall call, Entry entry) {
        Map<String, String> names = new LinkedHashMap<>();
        DataFile file = new DataFile(call, FileRead.of(entry.name()));
        if (file.isWorkbook()) {
            new WorkbookPath(file).sheets().values().forEach(sheet -> {
                String path = SqlQuoting.literal(entry.name() + " :: " + sheet.name());
                names.put(path + " sheet", sheet.name());
                sheet.columns().forEach(column -> names.put(path + " column " + SqlQuoting.name(column), column));
            });
        } else {
            List<ResultColumn> columns = file.recall(
                    "columns of " + entry.name(),
                    file.total(),
                    () -> IntendedReading.firstFile(call, IntendedReading.allOf(call, entry.name()))
                            .columns());
            columns.forEach(column -> names.put(
                    SqlQuoting.literal(entry.name()) + " column " + SqlQuoting.name(column.name()) + " "
                            + CompactText.prose(column.type(), 80),
                    column.name()));
        }
        return names;
    }
}
