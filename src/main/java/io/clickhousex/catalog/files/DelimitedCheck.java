package io.clickhousex.catalog.files;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.files.layout.DelimitedLayout;
import io.clickhousex.catalog.files.layout.FileHead;
import io.clickhousex.catalog.files.layout.HeaderSearch;
import io.clickhousex.catalog.files.layout.TypeGuessCheck;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Compares how the engine reads a CSV or TSV file with how a person would.
 *
 * @param columns empty where the engine could make nothing of the file
 */
record DelimitedCheck(DataFile file, FileHead sample, DelimitedLayout layout, List<ResultColumn> columns) {
    static final String EMPTY_ROW = " has an empty row at line ";
    static final String DELIMITER = "format_csv_delimiter";
    static final String SKIP = "input_format_csv_skip_first_lines";
    static final String RAGGED = "input_format_csv_allow_variable_number_of_columns";
    static final String BY_NAME = "input_format_with_names_use_header";
    private static final String BY_PLACE =
            "To name columns by place, give them all and add SETTINGS " + BY_NAME + " = 0";
    private static final Map<Character, String> DELIMITERS =
            Map.of(',', "commas", ';', "semicolons", '\t', "tabs", '|', "bars");
    private static final Pattern BLANK = Pattern.compile(FileHead.BLANK);
    private static final Pattern TOTAL = Pattern.compile(FileHead.TOTAL);
    private static final Pattern QUOTED_FIELD = Pattern.compile("(?m)(^|\t)\"(?:[^\"]++|\"\")*+\"(\t|\r?$)");
    private static final Pattern LONE_RETURN = Pattern.compile("\r[^\n]");
    private static final Pattern BACKSLASH = Pattern.compile("\\\\[^N]");

    static DelimitedCheck of(DataFile file, FileHead sample, List<ResultColumn> columns) {
        boolean isDefault =
                file.kind() != DataFile.Kind.TABS && !file.read().settings().containsKey(DELIMITER);
        return new DelimitedCheck(file, sample, DelimitedLayout.of(sample, delimiterInForce(file), isDefault), columns);
    }

    /** Of a file in which the engine finds no columns. */
    static DelimitedCheck of(DataFile file) {
        return of(file, file.sample(Long.MAX_VALUE), List.of());
    }

    List<FileFinding> findings() {
        if (layout.hasShortTop() && layout.delimiter() == delimiterInForce(file) && columns.isEmpty() && !skips()) {
            // Allowing uneven rows would drop the last values, or put them under the wrong names.
            return List.of(file.inFile(" has "
                    + CompactText.count(layout.top().size(), "field")
                    + " in its first line and " + layout.width() + " in its rows. Name every column in the file; or"
                    + " for a title add SETTINGS " + SKIP + " = 1, and for decimal commas " + DELIMITER + " = ';'"));
        }
        List<String> causes = causes();
        if (!causes.isEmpty()) {
            return List.of(file.inFile(" is misread: " + String.join("; ", causes) + ". Use " + recipe()));
        }
        List<FileFinding> findings = new ArrayList<>();
        strayRows().forEach(text -> findings.add(file.inFile(text)));
        for (int i = 0; i < columns.size() && !read().givesColumns(); i++) {
            String name = columns.get(i).name();
            // The engine leaves out a column with no name, so places may differ.
            int place = layout.top().indexOf(name);
            TypeGuessCheck.troubleInText(columns.get(i), layout.cells(place < 0 ? i : place))
                    .ifPresent(text -> findings.add(file.inColumn(name, text)));
        }
        if (promisesHeader() && !read().settings().containsKey(BY_NAME)) {
            findings.addAll(unmatchedNames());
        }
        return findings;
    }

    private List<FileFinding> unmatchedNames() {
        List<String> header = layout.top();
        if (!read().givesColumns()) {
            return columns.size() < header.size()
                            && header.contains("")
                            && !layout.cells(header.indexOf("")).isEmpty()
                    ? List.of(new FileFinding(
                            "*",
                            "In " + file.shown() + ", column " + (header.indexOf("") + 1)
                                    + " has no name and is left out. " + BY_PLACE))
                    : List.of();
        }
        // After a skip of the caller's own, another line may be the header.
        boolean known = !skips() || read().skippedLines() == layout.titleRows();
        return columns.stream()
                .map(ResultColumn::name)
                .filter(name -> known && header.stream().noneMatch(name::equalsIgnoreCase))
                .map(name -> new FileFinding(
                        name,
                        "The header of " + file.shown() + " has no " + CompactText.prose(name, 60)
                                + ", so it is empty or 0 in that file's rows. " + BY_PLACE))
                .toList();
    }

    boolean skips() {
        return read().skippedLines() > 0;
    }

    private List<String> causes() {
        List<String> causes = layoutCauses();
        if (columns.isEmpty() && !read().isOn(RAGGED)) {
            shortRow().ifPresent(causes::add);
        }
        notTsv().ifPresent(causes::add);
        return causes;
    }

    /** Where the engine looks for fields and header in the wrong places. */
    List<String> layoutCauses() {
        List<String> causes = new ArrayList<>();
        char inForce = delimiterInForce(file);
        if (layout.delimiter() != inForce
                && (read().givesColumns() || !layout.explains(columns.size(), sample, inForce))) {
            causes.add("it is separated by " + DELIMITERS.get(layout.delimiter()));
        }
        if (missesTitle()) {
            causes.add("it has " + CompactText.count(layout.titleRows(), "line") + " above its header");
        }
        if (sample.hasByteOrderMark()
                && !promisesHeader()
                && !read().givesColumns()
                && layout.top().stream().noneMatch(TypeGuessCheck::isNumber)) {
            causes.add("its byte order mark hides the header");
        }
        if (read().format().isEmpty() && !read().givesColumns() && layout.namesYears(layout.titleRows())) {
            causes.add("its header is a row of years");
        }
        return causes;
    }

    /** The engine takes no row with an empty field for a header, nor one above a blank line or text alone. */
    boolean missesHeader() {
        boolean aboveBlank = layout.rows().stream()
                .skip(1)
                .limit(1)
                .anyMatch(row -> row.stream().allMatch(String::isBlank));
        return read().format().isEmpty()
                && !read().givesColumns()
                && !refusesHeader()
                && layout.hasPlainHeader()
                && (columns.isEmpty()
                        ? aboveBlank || !layout.hasValues() || layout.top().contains("")
                        : isUnnamed());
    }

    /** Whether the first row, if it is taken as the header, may well be data. */
    boolean doubtsHeader() {
        return read().format().isEmpty()
                && !read().givesColumns()
                && !refusesHeader()
                && layout.titleRows() == 0
                && layout.hasPlainHeader()
                && layout.top().stream().noneMatch(HeaderSearch::isUsualName)
                && layout.namesOfValues().allMatch(HeaderSearch::marksMissingValue);
    }

    boolean refusesHeader() {
        return BlankLines.NO_HEADER.keySet().stream()
                .anyMatch(name -> read().settings().containsKey(name) && !read().isOn(name));
    }

    boolean missesTitle() {
        return layout.titleRows() > 0 && !skips() && !foundHeader();
    }

    boolean isTabbedTsv() {
        return file.kind() == DataFile.Kind.TABS && layout.delimiter() == '\t';
    }

    boolean hasBackslash() {
        return BACKSLASH.matcher(sample.head()).find();
    }

    /** ClickHouse's TSV has escapes and no quotes. A spreadsheet's is CSV with tabs. */
    Optional<String> notTsv() {
        if (!isTabbedTsv()) {
            return Optional.empty();
        }
        String head = sample.head();
        if (QUOTED_FIELD.matcher(head).find()) {
            return Optional.of("its fields are quoted as in CSV");
        }
        if (LONE_RETURN.matcher(head).find()) {
            return Optional.of("its lines end in CR");
        }
        return hasBackslash() && read().format().isEmpty()
                ? Optional.of("its backslashes are read as escapes (name the format 'TSV' if they are)")
                : Optional.empty();
    }

    private Optional<String> shortRow() {
        return blankLine()
                .filter(line ->
                        line.text().chars().filter(c -> c == layout.delimiter()).count() + 1 < layout.width())
                .map(line -> "line " + line.number() + " is blank")
                .or(() -> layout.ragged()
                        .filter(row -> layout.rows().get(row).size() < layout.width())
                        .map(this::widthOf));
    }

    private String widthOf(int row) {
        return "row " + (row + 1) + " has "
                + CompactText.count(layout.rows().get(row).size(), "field") + ", not " + layout.width();
    }

    private String recipe() {
        List<String> settings = new ArrayList<>();
        if (layout.delimiter() != ',') {
            settings.add(DELIMITER + " = " + SqlQuoting.literal(String.valueOf(layout.delimiter())));
        }
        if (layout.delimiter() == '\t') {
            settings.add("input_format_csv_allow_whitespace_or_tab_as_delimiter = 1");
        }
        if (layout.titleRows() > 0) {
            settings.add(SKIP + " = " + layout.titleRows());
        }
        if (shortRow().isPresent()) {
            settings.add(RAGGED + " = 1");
        }
        String format = layout.top().stream().anyMatch(TypeGuessCheck::isNumber) ? "CSV" : "CSVWithNames";
        return "file(" + file.shown() + ", '" + format + "')"
                + (settings.isEmpty() ? "" : " SETTINGS " + String.join(", ", settings));
    }

    private List<String> strayRows() {
        List<String> notes = new ArrayList<>();
        layout.ragged()
                .ifPresent(row -> notes.add(" is uneven: " + widthOf(row) + ". "
                        + (layout.rows().get(row).size() > layout.width()
                                ? "Quote the field that holds a delimiter, in the file."
                                : "Filter that row out unless it is data.")));
        if (columns.isEmpty()) {
            return notes;
        }
        boolean headerIsGuessed = read().format().isEmpty()
                || (!promisesHeader() && read().settings().containsKey(DELIMITER));
        OptionalInt rival = skips() ? OptionalInt.empty() : new HeaderSearch(layout).rival();
        if (rival.isPresent()) {
            String kind = isTabbedTsv() ? "tsv" : "csv";
            notes.add(" may have its header in row " + (rival.getAsInt() + 1)
                    + ", which counts as data. If so, add SETTINGS input_format_" + kind + "_skip_first_lines = "
                    + rival.getAsInt());
        } else if (isUnnamed()
                && headerIsGuessed
                && !(refusesHeader() && layout.hasPlainHeader())
                && !layout.top().stream().allMatch(TypeGuessCheck::isNumber)) {
            String format = file.kind() == DataFile.Kind.TABS ? "TSVWithNames" : "CSVWithNames";
            notes.add(" has its first row read as data. If that is a header, use file(" + file.shown() + ", '" + format
                    + "').");
        }
        blankLine()
                .filter(line -> layout.width() > 1 && !line.isTrailing())
                .ifPresent(line -> notes.add(EMPTY_ROW + line.number() + ", which may count as data. Filter it out."));
        sample.first(line -> line.number() > layout.titleRows() + 2
                        && TOTAL.matcher(line.text()).find())
                .ifPresent(line -> notes.add(
                        " seems to have a total at line " + line.number() + ", which counts as data. Filter it out."));
        return notes;
    }

    private Optional<FileHead.Line> blankLine() {
        Set<Long> inHead = layout.blankLines();
        return sample.first(line -> line.number() > Math.max(layout.titleRows(), read().skippedLines())
                && (line.number() >= FileHead.HEAD || inHead.contains(line.number()))
                && BLANK.matcher(line.text()).matches());
    }

    /** A header with few names looks like a title. The engine's own verdict counts unless the format forced it. */
    private boolean foundHeader() {
        return !columns.isEmpty() && !isUnnamed() && !read().givesColumns() && !promisesHeader();
    }

    boolean promisesHeader() {
        return read().format().toLowerCase(Locale.ROOT).endsWith("withnames");
    }

    private boolean isUnnamed() {
        return columns.stream().allMatch(column -> column.name().matches("c\\d+"));
    }

    private FileRead read() {
        return file.read();
    }

    private static char delimiterInForce(DataFile file) {
        String given = file.read().settings().getOrDefault(DELIMITER, ",");
        return file.kind() == DataFile.Kind.TABS ? '\t' : given.length() == 1 ? given.charAt(0) : ',';
    }
}
