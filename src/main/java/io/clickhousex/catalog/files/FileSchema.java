package io.clickhousex.catalog.files;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.catalog.describe.SchemaSearch;
import io.clickhousex.catalog.files.layout.TypeGuessCheck;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.SqlQuoting;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What {@code describe_schema} says of a profile's files. */
public record FileSchema(GatewayCall call, Path folder) {
    private static final int LIST_CHARS = 4_000;
    private static final int COLUMN_CHARS = 12_000;
    private static final int SAMPLE_ROWS = 1_000;
    private static final int SAMPLE_VALUES = 5;

    /** Empty for a profile that reads no files. */
    public static Optional<FileSchema> of(GatewayCall call) {
        return call.embedded().flatMap(EmbeddedDsn::startFolder).map(folder -> new FileSchema(call, folder));
    }

    /** The report on the tables with the files added, or that on one file in its place. */
    public ReplyBuilder report(
            Optional<String> search, Optional<String> table, boolean values, Supplier<ReplyBuilder> ofTables) {
        if (table.isPresent()) {
            return describe(table.get(), values, ofTables);
        }
        return search.isPresent() ? addMatchesTo(ofTables.get(), search.get()) : addTo(ofTables.get());
    }

    /** A sentence on the files that the statement's tables are named after, with a space before it; or empty. */
    String suggestion(ReadStatement statement) {
        if (folder.getNameCount() == 0) {
            return "";
        }
        FolderListing listing = FolderListing.of(call.embedded().orElseThrow());
        String paths = TableReferences.in(statement).tables().stream()
                .flatMap(name ->
                        listing
                                .called(name.database().isEmpty() ? name.name() : name.database() + "." + name.name())
                                .stream())
                .distinct()
                .limit(3)
                .map(SqlQuoting::literal)
                .collect(joining(" or "));
        return paths.isEmpty() ? "" : " For the file, write FROM " + paths + ".";
    }

    private ReplyBuilder addTo(ReplyBuilder overview) {
        return add(overview, "tables", FolderListing::folded)
                .note("Query a file or a glob by its path, as in FROM 'a.csv'.");
    }

    /** Adds the files whose path holds one of the words, and then their columns that do. */
    private ReplyBuilder addMatchesTo(ReplyBuilder matches, String search) {
        List<String> words = List.of(search.toLowerCase(Locale.ROOT).strip().split("[\\s,]+"));
        add(
                matches,
                "matches",
                listing -> listing.named(name -> words.stream().anyMatch(name.toLowerCase(Locale.ROOT)::contains)));
        return folder.getNameCount() == 0
                ? matches
                : FolderContents.addMatches(
                        call,
                        FolderListing.of(call.embedded().orElseThrow()).variedFirst(),
                        SchemaSearch.words(search),
                        matches);
    }

    /** A name that could be a table's or a file's is the table's. */
    private ReplyBuilder describe(String name, boolean values, Supplier<ReplyBuilder> table) {
        boolean quoted = name.matches("(?s)'.+'");
        if (!quoted && !name.matches("(?s).*[/*?{].*")) {
            try {
                return table.get();
            } catch (UserException noSuchTable) {
                if (!FolderListing.holdsData(name.split(" *::", 2)[0])) {
                    throw noSuchTable;
                }
            }
        }
        String path = quoted ? name.substring(1, name.length() - 1).replace("\\'", "'") : name;
        ReadStatement select = IntendedReading.allOf(call, path);
        if (!select.inputs().isEmpty()) {
            return describeSheet(new WorkbookPath(new DataFile(call, FileRead.of(path))), select, values);
        }
        try {
            ReplyBuilder report = describe(IntendedReading.firstFile(call, select), values);
            FileNotes.on(call, select).forEach(report::note);
            return report;
        } catch (QueryFailure failure) {
            throw new UserException(FileNotes.explain(call, select, failure, failure.getMessage()));
        }
    }

    private ReplyBuilder describeSheet(WorkbookPath path, ReadStatement select, boolean values) {
        InputTable sheet = select.inputs().get(0);
        TextResult sample = new TextResult();
        List<ResultColumn> columns =
                call.readAside(select, values ? SAMPLE_ROWS : 1, sample).columns();
        List<String> sheets = path.sheets().entrySet().stream()
                .map(other -> other.getKey() + (other.getValue().hidden() ? " hidden" : ""))
                .toList();
        return describe(sheet.label(), path.books(), columns, sample.rows(), values)
                .put("tables", sheets, LIST_CHARS)
                .notes(sheet.notes());
    }

    private static ReplyBuilder describe(DataFile file, boolean values) {
        return describe(file.shown(), file, file.columns(), values ? file.firstRows(SAMPLE_ROWS) : List.of(), values);
    }

    private static ReplyBuilder describe(
            String shown, DataFile file, List<ResultColumn> columns, List<List<String>> rows, boolean values) {
        List<DataFile.Match> files = file.matches(FolderListing.MAX_ENTRIES);
        List<String> lines = IntStream.range(0, columns.size())
                .mapToObj(i -> line(columns.get(i)) + (values ? " | " + values(rows, i) : ""))
                .toList();
        return new ReplyBuilder()
                .put(
                        "table",
                        shown + " " + CompactText.count(files.size(), "file") + " "
                                + CompactText.bytes(files.stream()
                                        .mapToLong(DataFile.Match::bytes)
                                        .sum()))
                .put("sample", values ? "the first " + CompactText.count(rows.size(), "row") : "")
                .put("columns", lines, COLUMN_CHARS);
    }

    private static String line(ResultColumn column) {
        return SqlQuoting.name(column.name()) + " " + CompactText.prose(column.type(), 400);
    }

    private static String values(List<List<String>> rows, int column) {
        List<String> distinct = rows.stream()
                .map(row -> row.get(column))
                .filter(value -> !value.isEmpty())
                .distinct()
                .toList();
        return distinct.isEmpty()
                ? "empty"
                : distinct.stream()
                                .limit(SAMPLE_VALUES)
                                .map(TypeGuessCheck::quoted)
                                .collect(joining(", "))
                        + (distinct.size() > SAMPLE_VALUES
                                ? " and " + (distinct.size() - SAMPLE_VALUES) + " more"
                                : "");
    }

    private ReplyBuilder add(
            ReplyBuilder report, String key, Function<FolderListing, List<FolderListing.Entry>> choose) {
        if (folder.getNameCount() == 0) {
            return report.note("Files are not listed, as any on this machine may be read.");
        }
        FolderListing listing = FolderListing.of(call.embedded().orElseThrow());
        List<String> all = FolderContents.lines(call, choose.apply(listing));
        List<String> shown = CompactText.within(all, LIST_CHARS);
        if (shown.size() < all.size()) {
            report.note("Not listed: " + (all.size() - shown.size()) + " smaller files. Pass search.");
        }
        if (!listing.isWhole()) {
            report.note("Only the folder's first " + FolderListing.MAX_ENTRIES + " entries were looked at.");
        }
        if (!shown.isEmpty()) {
            report.withdraw(SchemaSearch.NO_MATCH);
        }
        return report.append(key, shown);
    }
}
