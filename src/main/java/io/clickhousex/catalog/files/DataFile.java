package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.files.layout.FileHead;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.rules.FormatSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One file or glob, looked at through the engine, which unpacks it, and the guard, which confines it. */
record DataFile(GatewayCall call, String path, FileRead read) {
    /** Up to this size, the whole file is searched for stray lines. */
    private static final long SMALL_BYTES = 4 << 20;

    private static final int USUAL_PACKING = 8;
    private static final String PACKED = "\\.(gz|zst|xz|bz2|lz4|br)$";

    private static final String LINES = """
            SELECT n, isValidUTF8(line), substring(line, 1, 20000), n > lastFilled AND lines < {scanned:UInt64}
            FROM (SELECT n, line, maxIf(n, line NOT IN ('', '\\r')) OVER () AS lastFilled, count() OVER () AS lines
                  FROM (SELECT _row_number + 1 AS n, line FROM file({path:String}, 'LineAsString') LIMIT {scanned:UInt64}))
            WHERE n <= {head:UInt64} OR match(line, {stray:String}) OR NOT isValidUTF8(line)
            ORDER BY n LIMIT {head:UInt64} + 50
            SETTINGS input_format_parallel_parsing = 0, input_format_max_block_size_bytes = 1000000""";

    // A field's closing quote can look like an opening one, but then the quotes are even in number.
    private static final String OPEN_QUOTE = """
            SELECT max(_row_number) + 1 FROM file({path:String}, 'LineAsString') WHERE position(line, '"') > 0
            HAVING sum(countSubstrings(line, '"')) % 2 = 1 AND match(argMax(line, _row_number), {opens:String})
            SETTINGS input_format_parallel_parsing = 0""";

    enum Kind {
        COMMAS,
        TABS,
        /** The engine guesses the format from the content. */
        TEXT,
        JSON,
        OTHER
    }

    /** A file that a path matches, with what tells one version of it from the next. */
    record Match(String path, long bytes, String time) {}

    DataFile(GatewayCall call, FileRead read) {
        this(call, read.path(), read);
    }

    /** One file of this glob, read in the same way. */
    DataFile part(Match match) {
        return new DataFile(call, match.path(), read);
    }

    /** As columns are given to {@code file}. */
    static String structure(List<ResultColumn> columns) {
        return columns.stream()
                .map(column -> SqlQuoting.identifier(column.name()) + " " + column.type())
                .collect(joining(", "));
    }

    Kind kind() {
        String format =
                read.format().isEmpty() ? extension(path) : read.format().toLowerCase(Locale.ROOT);
        return switch (format) {
            case "csv", "csvwithnames" -> Kind.COMMAS;
            case "tsv", "tsvwithnames", "tabseparated", "tabseparatedwithnames" -> Kind.TABS;
            case "txt", "tab", "dat" -> Kind.TEXT;
            case "json", "jsonl", "ndjson", "jsoneachrow", "jsonlines" -> Kind.JSON;
            default -> Kind.OTHER;
        };
    }

    /** In lower case, and without that of a compression. */
    static String extension(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst(PACKED, "");
        return plain.matches("(?s).*\\.\\w+") ? plain.substring(plain.lastIndexOf('.') + 1) : "";
    }

    /** Unless the statement gives it a format. */
    boolean isWorkbook() {
        return read.format().isEmpty() && path.split(" *::", 2)[0].matches("(?is).*\\.xls[xm]");
    }

    boolean hasGuessedTypes() {
        return kind() != Kind.OTHER && !read.givesColumns();
    }

    boolean isPacked() {
        return path.matches("(?is).*" + PACKED);
    }

    /** Whether all rows can be parsed in the time that a check has. */
    boolean isQuickToParse(long bytes) {
        return unpacked(bytes) <= SMALL_BYTES;
    }

    /** An estimate. */
    long unpacked(long bytes) {
        return bytes * (isPacked() ? USUAL_PACKING : 1);
    }

    /** Whether the column may come from a folder named like {@code column=value}. */
    boolean liesUnder(String column) {
        boolean foldersCount =
                !read.settings().containsKey(FormatSettings.PARTITIONS) || read.isOn(FormatSettings.PARTITIONS);
        return foldersCount && path.contains("/" + column + "=");
    }

    DataFile readAs(List<String> arguments) {
        return new DataFile(call, path, new FileRead(path, arguments, read.settings(), read.names()));
    }

    /** The statement's format and compression, with other columns. */
    List<String> argumentsWith(String columns) {
        return Stream.concat(
                        Stream.of(read.format().isEmpty() ? "auto" : read.format(), columns),
                        read.arguments().stream().skip(2))
                .toList();
    }

    /** As the caller would write it. */
    String shown() {
        String start = call.embedded()
                .flatMap(EmbeddedDsn::startFolder)
                .flatMap(DataFile::real)
                .orElse("/");
        return SqlQuoting.literal(path.startsWith(start + "/") ? path.substring(start.length() + 1) : path);
    }

    /** A fact of this version of the file, read in this way. It is worked out once. */
    <T> T recall(String fact, Match match, Supplier<T> find) {
        List<String> key = List.of(
                fact,
                match.toString(),
                read.arguments().toString(),
                read.settings().toString());
        return call.cache().recall(key, find);
    }

    /** The text is the rest of a sentence that starts with the column's name. */
    FileFinding inColumn(String name, String text) {
        return new FileFinding(name, "In " + shown() + ", " + CompactText.prose(name, 60) + " " + text);
    }

    /** The text is the rest of a sentence that starts with the file's name. */
    FileFinding inFile(String text) {
        return new FileFinding("", shown() + text);
    }

    /** The same call, read in another way or at another path. */
    DataFile with(FileRead other) {
        return new DataFile(call, other);
    }

    List<Match> matches(int most) {
        return rows(
                        "SELECT _path, _size, _time FROM file({path:String}, 'One') ORDER BY 1 LIMIT " + most,
                        Map.of("path", path))
                .stream()
                .map(row -> new Match(
                        row.get(0),
                        row.get(1).isEmpty() ? 0 : Long.parseLong(row.get(1)),
                        // The engine's time is in whole seconds.
                        row.get(2) + " " + new File(row.get(0)).lastModified()))
                .toList();
    }

    /** All files of a glob as one. */
    Match total() {
        List<String> row = rows(
                        "SELECT sum(_size), sum(cityHash64(_path, _size, _time)) FROM file({path:String}, 'One')",
                        Map.of("path", path))
                .get(0);
        return new Match(path, row.get(0).isEmpty() ? 0 : Long.parseLong(row.get(0)), row.get(1));
    }

    /** Aggregates over all rows, with these columns read as text. */
    List<String> overText(String aggregates, List<ResultColumn> columns) {
        String texts = columns.stream()
                .map(column -> SqlQuoting.name(column.name()) + " String")
                .collect(joining(", "));
        return readAs(argumentsWith(texts)).select(aggregates, "").get(0);
    }

    /** The rest is what follows the table, up to the settings. */
    List<List<String>> select(String columns, String rest) {
        return rows("SELECT " + columns + " FROM " + read.at(path).call() + rest + read.settingsClause(), Map.of());
    }

    /** As the statement's own arguments and settings make the engine see them. */
    List<ResultColumn> columns() {
        return columns(read.settings());
    }

    /** Empty where the engine can make nothing of the file. */
    List<ResultColumn> columnsOrNone(Map<String, String> moreSettings) {
        Map<String, String> settings = new HashMap<>(read.settings());
        settings.putAll(moreSettings);
        try {
            return columns(settings);
        } catch (QueryFailure unreadable) {
            return List.of();
        }
    }

    /** The number of the line with a quote that opens a field and is never closed. It reads the whole file. */
    Optional<String> openQuote() {
        return rows(OPEN_QUOTE, Map.of("path", path, "opens", "(^|[,;|\\t])\"[^\"]*$")).stream()
                .map(row -> row.get(0))
                .findFirst();
    }

    private List<ResultColumn> columns(Map<String, String> given) {
        FileRead table = new FileRead(path, read.arguments(), given, read.names());
        return rows("DESCRIBE " + table.call() + table.settingsClause(), Map.of()).stream()
                .map(row -> new ResultColumn(row.get(0), row.get(1)))
                .toList();
    }

    List<List<String>> firstRows(int count) {
        return select("*", " LIMIT " + count);
    }

    FileHead sample(long bytes) {
        long scanned = bytes <= SMALL_BYTES ? 1_000_000 : FileHead.HEAD;
        Map<String, ?> parameters =
                Map.of("path", path, "scanned", scanned, "head", FileHead.HEAD, "stray", FileHead.STRAY);
        return new FileHead(rows(LINES, parameters).stream()
                .map(row -> new FileHead.Line(
                        Long.parseLong(row.get(0)),
                        row.get(1).equals("1"),
                        row.get(2),
                        row.get(3).equals("1")))
                .toList());
    }

    private List<List<String>> rows(String sql, Map<String, ?> parameters) {
        return call.rows(Guard.read(sql, parameters, new Catalog(call)));
    }

    private static Optional<String> real(Path folder) {
        try {
            return Optional.of(EmbeddedDsn.text(folder.toRealPath()));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
