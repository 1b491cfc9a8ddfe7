package io.clickhousex.catalog.files;

import static java.util.Comparator.comparingLong;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * How a person would read the head of a delimited file.
 *
 * @param width the number of fields that most rows have
 * @param fitting how many rows have that number
 */
record DelimitedLayout(char delimiter, List<List<String>> rows, int width, long fitting) {
    private static final int MAX_TITLE_ROWS = 20;
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern VALUE = Pattern.compile("[-+]?\\p{Sc}?\\d[\\d.,:/ TZ+-]*%?");

    /** The delimiter that makes most rows equally wide. The one in force wins a tie. */
    static DelimitedLayout of(FileHead sample, char inForce) {
        DelimitedLayout usual = split(sample, inForce);
        return ",;\t|"
                .chars()
                .mapToObj(delimiter -> split(sample, (char) delimiter))
                .filter(other -> other.isTable() && (!usual.isTable() || other.fitting > usual.fitting))
                .max(comparingLong(DelimitedLayout::fitting).thenComparingInt(DelimitedLayout::width))
                .orElse(usual);
    }

    /** How many rows stand above the header: a title, notes, or a row that groups columns. */
    int titleRows() {
        int[] full = IntStream.range(0, Math.min(rows.size(), MAX_TITLE_ROWS))
                .filter(i -> rows.get(i).size() == width && filled(rows.get(i)) * 2 > width)
                .limit(2)
                .toArray();
        // A title that holds a delimiter may be as wide as the table.
        if (full.length == 2
                && filled(rows.get(full[1] - 1)) == 0
                && isPlainHeader(full[1])
                && !isPlainHeader(full[0])
                && !isGapped(full[1])) {
            return full[1];
        }
        return full.length > 0
                        && (rows.get(full[0]).stream().noneMatch(TypeGuessCheck::isNumber) || namesYears(full[0]))
                ? full[0]
                : 0;
    }

    private boolean isGapped(int row) {
        return row + 1 == rows.size() || filled(rows.get(row + 1)) == 0;
    }

    /** Whether any column holds numbers or dates. */
    boolean hasValues() {
        return IntStream.range(0, top().size()).anyMatch(column -> isNameAboveValues(titleRows(), column));
    }

    boolean hasRowsBelowTop() {
        return rows.stream().skip(titleRows() + 1L).anyMatch(row -> filled(row) > 0);
    }

    boolean hasPlainHeader() {
        return !rows.isEmpty() && isPlainHeader(titleRows());
    }

    /** Whether the row has words alone, above numbers, dates or text of another sort; or it names years. */
    private boolean isPlainHeader(int row) {
        List<String> names = rows.get(row);
        return namesYears(row)
                || (names.stream().noneMatch(VALUE.asMatchPredicate())
                        && (IntStream.range(0, names.size()).anyMatch(column -> isNameAboveValues(row, column))
                                || TextHeader.isPlain(names, rows.subList(row + 1, rows.size()))));
    }

    private boolean isNameAboveValues(int row, int column) {
        List<String> cells = cellsBelow(row, column);
        return !rows.get(row).get(column).isBlank()
                && cells.stream().filter(VALUE.asMatchPredicate()).count() * 2 >= Math.max(1, cells.size());
    }

    /** Whether the rows above the header cannot well be a header or data themselves. */
    boolean hasPlainTitle() {
        List<List<String>> title = rows.subList(0, titleRows());
        return hasPlainHeader()
                || title.get(0).get(0).startsWith("sep=")
                || filled(title.get(title.size() - 1)) == 0
                || (width > 2 && title.stream().allMatch(row -> filled(row) <= 1));
    }

    /** Whether the row's numbers are two or more years in order, above rows that hold something else. */
    boolean namesYears(int row) {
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
    List<String> top() {
        return rows.isEmpty() ? List.of() : rows.get(titleRows());
    }

    /** The index of the first row below the header that is neither blank nor as wide as the others. */
    Optional<Integer> ragged() {
        return IntStream.range(titleRows(), rows.size())
                .filter(i -> rows.get(i).size() != width && filled(rows.get(i)) > 0)
                .boxed()
                .findFirst();
    }

    List<String> cells(int column) {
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
        long filledRows = rows.stream().filter(row -> filled(row) > 0).count();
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
    boolean hasShortTop() {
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
            List<List<String>> rows = sample.isCut() && all.size() > 1 ? all.subList(0, all.size() - 1) : all;
            Map.Entry<Integer, Long> usual = rows.stream()
                    .filter(row -> filled(row) > 0)
                    .collect(groupingBy(List::size, counting()))
                    .entrySet()
                    .stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .orElse(Map.entry(1, 0L));
            return new DelimitedLayout(delimiter, rows, usual.getKey(), usual.getValue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long filled(List<String> row) {
        return row.stream().filter(cell -> !cell.isBlank()).count();
    }
}
