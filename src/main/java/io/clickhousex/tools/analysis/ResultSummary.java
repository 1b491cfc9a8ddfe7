package io.clickhousex.tools.analysis;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.core.Json;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;

/** Reads a result at most three times, and words what it finds as fully as the room allows. */
final class ResultSummary {
    private static final int MAX_CHARS = 3_000;
    private static final int NOTE_CHARS = 1_400;

    private final RowGroup whole;
    private final List<ColumnLines> columns;
    private final Optional<FocusFindings> findings;
    private final List<String> notes;

    private ResultSummary(SummarySource source, RowGroup whole, List<ColumnFigures> figures) {
        this.whole = whole;
        boolean contrasts = whole.hits() > 0 && whole.hits() < whole.rows();
        List<ColumnBreakdown> breakdowns = figures.stream()
                .filter(column -> column.count(ColumnFigures.Figure.PRESENT) > 0)
                .flatMap(column -> ColumnBreakdown.of(column, contrasts, source.timeZone()).stream())
                .toList();
        List<GroupTally> tallies = new TallyReader(source, breakdowns, whole).read();
        columns = figures.stream()
                .map(column -> new ColumnLines(column, whole.rows(), tallies, source.timeZone()))
                .toList();
        findings = source.focus()
                .map(focus ->
                        new FocusFindings(focus, whole, figures, contrasts ? tallies : List.of(), source.timeZone()));
        List<String> all = new ArrayList<>(source.notes(false));
        tallies.stream()
                .map(tally -> tally.whole().rows())
                .filter(rows -> rows != whole.rows())
                .findAny()
                .ifPresent(rows -> all.add("The result changed between reads, from " + whole.rows() + " rows to " + rows
                        + ", so counts may not add up."));
        if (contrasts && tallies.stream().anyMatch(tally -> tally.keyCount() > TallyReader.MAX_KEYS)) {
            all.add("Only the " + TallyReader.MAX_KEYS + " commonest keys of a column were compared.");
        }
        notes = all.stream()
                .map(note -> NoteText.brief(note, NOTE_CHARS / all.size()))
                .toList();
    }

    /** The fields of the tool's result. */
    static Map<String, Object> of(SummarySource source) {
        List<ColumnFigures> figures = IntStream.range(0, source.columns().size())
                .mapToObj(i -> new ColumnFigures(
                        source.columns().get(i),
                        SummarySource.alias(i),
                        source.focus().isPresent()))
                .toList();
        Iterator<String> cells = source.oneRow("SELECT count(), countIf(" + SummarySource.IN_FOCUS + "), "
                        + figures.stream()
                                .flatMap(column -> column.aggregates().stream())
                                .collect(joining(", ")) + " FROM " + source.rows())
                .iterator();
        RowGroup whole = new RowGroup(NumberUtils.toLong(cells.next()), NumberUtils.toLong(cells.next()));
        if (whole.rows() == 0) {
            return new ReplyBuilder()
                    .value("row_count", 0)
                    .notes(source.notes(true))
                    .fields();
        }
        figures.forEach(column -> column.take(cells));
        return new ResultSummary(source, whole, figures).fitted();
    }

    /** Detail goes first, and then the last columns. */
    private Map<String, Object> fitted() {
        Iterator<SummaryDetail> details = SummaryDetail.FULLEST_FIRST.iterator();
        SummaryDetail detail = details.next();
        int shown = columns.size();
        while (shown > 0 && Json.write(fields(detail, shown)).length() > MAX_CHARS) {
            if (details.hasNext()) {
                detail = details.next();
            } else {
                shown--;
            }
        }
        return fields(detail, shown);
    }

    private Map<String, Object> fields(SummaryDetail detail, int shown) {
        ReplyBuilder reply = new ReplyBuilder()
                .value("row_count", whole.rows())
                .put(
                        "focus",
                        findings.map(found -> found.lines(detail.findings())).orElse(List.of()))
                .put(
                        "columns",
                        columns.stream()
                                .limit(shown)
                                .flatMap(column -> column.lines(detail).stream())
                                .toList())
                .notes(notes);
        if (detail.values() == 0) {
            reply.note("There is no room for "
                    + (shown < columns.size() ? "the last " + (columns.size() - shown) + " columns, nor for " : "")
                    + "values and patterns. Select fewer columns.");
        }
        return reply.fields();
    }
}
