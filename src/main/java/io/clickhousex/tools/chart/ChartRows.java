package io.clickhousex.tools.chart;

import static java.util.stream.Collectors.groupingBy;

import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.UserException;
import io.clickhousex.results.RenderedResult;
import io.clickhousex.results.RowSource;
import io.clickhousex.results.TextRows;
import io.clickhousex.sql.lex.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** A whole result as text, so that the view's table and tooltips show each value exactly. */
final class ChartRows implements TextRows.Listener {
    static final int MAX_POINTS = 10_000;
    static final String DRAW_FEWER = "Nothing was drawn. Aggregate more coarsely, as with toStartOfHour, or filter.";

    private static final int MAX_CHARS = 1_000_000;
    /** What a cell costs beyond its text, so that many empty ones count too. */
    private static final int CELL_CHARS = 3;

    private static final Pattern PERIOD =
            Pattern.compile("(19|20)\\d\\d([-/]?(0[1-9]|1[0-2])([-/]?[0-3]\\d([ T][\\d:]+)?)?|[- ]?(Q[1-4]|W\\d\\d))");

    private final List<List<@Nullable String>> cells = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private List<ResultColumn> columns = List.of();
    private String timeZone = "UTC";
    private long chars;

    private ChartRows() {}

    static ChartRows read(RowSource source, MemoryBudget.Lease memory) {
        memory.holdAtLeast(ChartPage.HEAP_BYTES);
        ChartRows rows = new ChartRows();
        TextRows sink = new TextRows(rows, memory);
        ReadOutcome outcome = source.read(MAX_POINTS, sink);
        if (outcome.truncated()) {
            String cause = rows.chars > MAX_CHARS
                    ? "The cells hold more than " + MAX_CHARS + " characters. Select fewer or shorter columns."
                    : outcome.rows() == MAX_POINTS
                            ? "The result has more than " + MAX_POINTS + " rows, the most points that a chart takes."
                            : "A row limit of the login or the query cut the result at " + outcome.rows() + " rows.";
            throw new UserException(cause + " " + DRAW_FEWER);
        }
        RenderedResult<ChartRows> rendered = sink.finish(rows);
        rows.timeZone = outcome.timeZone();
        rows.notes.addAll(outcome.notes());
        rows.notes.addAll(rendered.notes());
        rendered.totals().ifPresent(totals -> rows.notes.add("The totals row is not drawn."));
        return rows;
    }

    @Override
    public void columns(List<ResultColumn> given) {
        columns = given;
        cells.clear();
        chars = 0;
    }

    List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public boolean row(List<@Nullable String> row) {
        chars += row.stream()
                .mapToInt(cell -> StringUtils.length(cell) + CELL_CHARS)
                .sum();
        return chars <= MAX_CHARS && cells.add(new ArrayList<>(row));
    }

    @Override
    public boolean keepsRows() {
        return true;
    }

    List<List<@Nullable String>> cells() {
        return cells;
    }

    List<String> notes() {
        return notes;
    }

    String name(int column) {
        return columns.get(column).name();
    }

    DataType type(int column) {
        return columns.get(column).dataType();
    }

    boolean isTime(int column) {
        return type(column).is("Date", "Date32", "DateTime", "DateTime64");
    }

    String zone(int column) {
        return type(column).timeZone().orElse(timeZone);
    }

    /** A cell as the name of a category or a series. The view names categories in the same way. */
    String label(int row, int column) {
        String cell = cells.get(row).get(column);
        return cell == null ? "NULL" : cell.isEmpty() ? "(empty)" : cell;
    }

    /** NaN for a cell that has no place on an axis. */
    double number(int row, int column) {
        double number = NumberUtils.toDouble(cells.get(row).get(column), Double.NaN);
        return Double.isFinite(number) ? number : Double.NaN;
    }

    /** Whether the column names periods in a form that sorts as text, as toYYYYMM and formatDateTime give them. */
    boolean namesPeriods(int column) {
        return IntStream.range(0, cells.size())
                .allMatch(row -> PERIOD.matcher(label(row, column)).matches());
    }

    /** Puts the rows in the order of a column of numbers or periods. */
    void sortBy(int column) {
        boolean isNumber = type(column).isNumber();
        cells.sort(Comparator.comparingDouble((List<@Nullable String> row) ->
                        isNumber ? NumberUtils.toDouble(row.get(column), Double.NaN) : 0)
                .thenComparing(row -> String.valueOf(row.get(column))));
    }

    /** The rows of each combination of these columns' values, in the order of the result. */
    Map<List<String>, List<Integer>> groupedBy(List<Integer> keys) {
        return IntStream.range(0, cells.size())
                .boxed()
                .collect(groupingBy(
                        row -> keys.stream().map(column -> label(row, column)).toList(),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }
}
