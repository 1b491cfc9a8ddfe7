package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.RowSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The totals of a result whose rows go to a file. They go into the reply, so they need a bound of their own. */
final class TotalsLine {
    private static final int MAX_CHARS = 40_000;

    private final CellDecoder decoder;
    private final RowBuffer row;

    TotalsLine(CellDecoder decoder) {
        this.decoder = decoder;
        row = new RowBuffer(decoder, MAX_CHARS, InlineCell.MIN_WIDTH);
    }

    RowSink sink() {
        return row;
    }

    <T> RenderedResult<T> finish(T body) {
        List<String> notes = new ArrayList<>();
        Optional<String> line = Optional.empty();
        CellBudget cells = row.take();
        if (cells.count() > 0) {
            int width = cells.widthFor(MAX_CHARS - (cells.count() - 1L));
            line = Optional.of(cells.appendRow(new StringBuilder(), 0, cells.count(), width)
                    .toString());
            if (cells.anyWiderThan(width)) {
                notes.add("Long cells of totals were cut; select them without GROUP BY for the rest.");
            }
        }
        decoder.note().ifPresent(notes::add);
        return new RenderedResult<>(body, line, List.copyOf(notes));
    }
}
