package io.clickhousex.catalog.files.layout;

import static java.util.Comparator.comparingLong;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * How a person would read the head of a delimited file.
 *
 * @param width the number of fields that most rows have
 * @param fitting how many rows have that number
 * @param titleRows how many rows stand above the header: a title, notes, or a row that groups columns
 * @param hasOpenEnds whether each row but the header ends in a delimiter, which the engine allows
 */
public record DelimitedLayout(
        char delimiter, List<List<String>> rows, int width, long fitting, int titleRows, boolean hasOpenEnds) {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    static final Pattern VALUE = Pattern.compile("[-+]?\\p{Sc}?\\d[\\d.,:/ TZ+-]*%?");

    /** The delimiter that makes most rows equally wide. The one in force wins a tie, unless it is only the default. */
    public static DelimitedLayout of(FileHead sample, char inForce, boolean isDefault) {
        DelimitedLayout usual = split(sample, inForce);
        return ",;\t|"
                .chars()
                .mapToObj(delimiter -> split(sample, (char) delimiter))
                .filter(other -> other.isTable()
                        && (!usual.isTable()
                                || other.fitting > usual.fitting
                                || (isDefault && other.fitting == usual.fitting && other.isLikelierThan(usual))))
                .max(comparingLong(DelimitedLayout::fitting)
                        .thenComparing(layout -> layout.delimiter != inForce)
                        .thenComparingInt(DelimitedLayout::width))
                .orElse(usual);
    }

    /** Names and numbers often hold commas, but hardly any other delimiter in the header and every row alike. */
    private boolean isLikelierThan(DelimitedLayout commas) {
        Predicate<String> hasQuote = cell -> cell.contains("\"");
        Predicate<String> isValue = VALUE.asMatchPredicate();
        return count(hasQuote) <= commas.count(hasQuote)
                && (commas.top().stream().noneMatch(isValue) || count(isValue) >= commas.count(isValue));
    }

    private long count(Predicate<String> cell) {
        return rows.stream().flatMap(List::stream).filter(cell).count();
    }

    /** Whether the engine, which splits the head as given, must have used this delimiter to find so many columns. */
    public boolean explains(int columns, FileHead sample, char inForce) {
        return columns == width && split(sample, inForce).width != width;
    }

    /** The lines on which rows without a value start. A blank line inside a quoted field is text. */
    public Set<Long> blankLines() {
        Set<Long> blank = new HashSet<>();
        long line = 1;
        for (List<String> row : rows) {
            if (filled(row) == 0) {
                blank.add(line);
            }
            line += 1 + String.join("", row).chars().filter(c -> c == '\n').count();
        }
        return blank;
    }

    /** Whether any column holds numbers or dates. */
    public boolean hasValues() {
        return namesOfValues().findAny().isPresent();
    }

    public Stream<String> namesOfValues() {
        return IntStream.range(0, top().size())
                .filter(column -> isNameAboveValues(titleRows(), column))
                .mapToObj(top()::get);
    }

    public boolean hasRowsBelowTop() {
        return rows.stream().skip(titleRows() + 1L).anyMatch(row -> filled(row) > 0);
    }

    public boolean hasPlainHeader() {
        return !rows.isEmpty() && isPlainHeader(titleRows());
    }

    /** Whether the row has words alone, above numbers, dates or text of another sort; or it names years. */
    boolean isPlainHeader(int row) {
        List<String> names = rows.get(row);
        return namesYears(row)
                || (names.stream().noneMatch(VALUE.asMatchPredicate())
                        && (IntStream.range(0, names.size()).anyMatch(column -> isNameAboveValues(row, column))
                                || HeaderSearch.isPlain(names, rows.subList(row + 1, rows.size()))));
    }

    boolean isNameAboveValues(int row, int column) {
        List<String> cells = cellsBelow(row, column);
        return !rows.get(row).get(column).isBlank()
                && cells.stream().filter(VALUE.asMatchPredicate()).count() * 2 >= Math.max(1, cells.size());
    }

    /** Whether the rows above the header cannot well be a header or data themselves. */
    public boolean hasPlainTitle() {
        List<List<String>> title = rows.subList(0, titleRows());
        return hasPlainHeader()
                || title.get(0).get(0).startsWith("sep=")
                || filled(title.get(title.size() - 1)) == 0
                || (width > 2 && title.stream().allMatch(row -> filled(row) <= 1));
    }

    /** Whether the row's numbers are two or more years in order, above rows that hold something else. */
    public boolean namesYears(int row) {
        List<String> years = rows.stream()
                .skip(row)
                .limit(1)
                .flatMap(List::stream)
                .filter(TypeGuessCheck::isNumber)
                .toList();
        List<String> below = rows.stream()
                .skip(row + 1L)
                .flatMap(List::stream)
                .filter(TypeGuessCheck::isNumber)
                .toList();
        return years.size() > 1
                && years.stream().allMatch(YEAR.asMatchPredicate())
                && (years.equals(years.stream().distinct().sorted().toList())
                        || years.equals(
                                years.stream().distinct().sorted(reverseOrder()).toList()))
                && below.stream().filter(YEAR.asMatchPredicate()).count() * 4 < below.size();
    }

    /** The header, or the first row of a file without one. */
    public List<String> top() {
        return rows.isEmpty() ? List.of() : rows.get(titleRows());
    }

    /** The index of the first row below the header that is neither blank nor as wide as the others. */
    public Optional<Integer> ragged() {
        return IntStream.range(titleRows(), rows.size())
                .filter(i -> rows.get(i).size() != width && filled(rows.get(i)) > 0)
                .boxed()
                .findFirst();
    }

    public List<String> cells(int column) {
        return cellsBelow(titleRows(), column);
    }

    private List<String> cellsBelow(int header, int column) {
        return rows.stream()
                .skip(header + 1L)
                .filter(row -> column < row.size() && !row.get(column).isBlank())
                .map(row -> row.get(column).strip())
                .toList();
    }

    /** One column of text may hold a delimiter in most rows, but then not in its header. */
    private boolean isTable() {
        long filledRows =
                rows.stream().skip(titleRows).filter(row -> filled(row) > 0).count();
        return width > 1
                && fitting * 2 >= filledRows
                && (width > 2
                        || rows.get(0).size() > 1
                        || hasNamesAboveNumbers()
                        || (titleRows() > 0 && hasPlainTitle()));
    }

    private boolean hasNamesAboveNumbers() {
        List<Boolean> numeric = rows.stream()
                .filter(row -> row.size() == width)
                .map(row -> row.stream().anyMatch(cell -> cell.matches("-?\\d[\\d.,]*")))
                .toList();
        return numeric.size() > 1 && numeric.lastIndexOf(false) == 0;
    }

    /** Whether rows have values beyond the end of the first one. */
    public boolean hasShortTop() {
        int named = top().size();
        return named < width
                && rows.stream().anyMatch(row -> row.size() == width && filled(row.subList(named, width)) > 0);
    }

    private static DelimitedLayout split(FileHead sample, char delimiter) {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(delimiter != '\t')
                .setLenientEof(true)
                .setTrailingData(true)
                .get();
        try (CSVParser parser = CSVParser.parse(sample.head(), format)) {
            List<List<String>> all = parser.stream().map(CSVRecord::toList).toList();
            List<List<String>> whole = sample.isCut() && all.size() > 1 ? all.subList(0, all.size() - 1) : all;
            List<List<String>> rows = withoutOpenEnds(whole);
            Map.Entry<Integer, Long> usual = HeaderSearch.belowNotes(rows).stream()
                    .filter(row -> filled(row) > 0)
                    .collect(groupingBy(List::size, counting()))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .orElse(Map.entry(1, 0L));
            DelimitedLayout untitled = new DelimitedLayout(delimiter, rows, usual.getKey(), usual.getValue(), 0, false);
            return new DelimitedLayout(
                    delimiter,
                    rows,
                    untitled.width,
                    untitled.fitting,
                    new HeaderSearch(untitled).row(sample),
                    !rows.equals(whole));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<List<String>> withoutOpenEnds(List<List<String>> rows) {
        int named = rows.isEmpty() ? 0 : rows.get(0).size();
        boolean open = named > 1
                && rows.stream()
                        .skip(1)
                        .allMatch(row -> filled(row) == 0
                                || (row.size() == named + 1 && row.get(named).isEmpty()));
        return open
                ? rows.stream()
                        .map(row -> row.subList(0, Math.min(named, row.size())))
                        .toList()
                : rows;
    }

    static long filled(List<String> row) {
        return row.stream().filter(cell -> !cell.isBlank()).count();
    }
}
