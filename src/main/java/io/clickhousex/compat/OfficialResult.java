package io.clickhousex.compat;

import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.ResultForm;
import io.clickhousex.results.TextRows;
import io.clickhousex.tools.api.ToolReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A result that has been read, in the two shapes that the official server returns. */
record OfficialResult(JsonRows rows, ReadOutcome outcome, List<String> notes) {
    private static final String TRUNCATED = ",\"truncated\":true";

    private static final String CUT = "Truncated: only the first %s rows fit. Narrow the query, or aggregate.";

    /** The outcome of a statement that returns nothing. */
    static final ReadOutcome NOTHING = new ReadOutcome(List.of(), 0, false, "UTC", List.of(), 0);

    static OfficialResult read(JsonRows.Shape shape, CallContext call, Function<RowSink, ReadOutcome> query) {
        JsonRows rows = new JsonRows(shape, call);
        TextRows sink = new TextRows(rows, call.memory());
        ReadOutcome outcome = query.apply(sink);
        List<String> notes = new ArrayList<>(outcome.notes());
        notes.addAll(sink.finish(rows).notes());
        if (rows.hasTotals() && rows.totalsRow().isEmpty()) {
            notes.add("The totals are too long to return; select them without GROUP BY.");
        }
        return new OfficialResult(rows, outcome, notes);
    }

    static CheckedResult<OfficialResult> checked(ReadPipeline pipeline, JsonRows.Shape shape, CallContext call) {
        return pipeline.run(ResultForm.JSON, rows -> read(shape, call, sink -> rows.read(JsonRows.MAX_ROWS, sink)));
    }

    OfficialResult with(List<String> more) {
        return new OfficialResult(
                rows, outcome, Stream.concat(notes.stream(), more.stream()).toList());
    }

    /** Keys beyond {@code columns} and {@code rows} appear only when there is something to say. The checks' notes follow in a second block. */
    ToolReply asTable(List<String> checkNotes) {
        String head = "{\"columns\":" + Json.write(rows.names()) + ",\"rows\":";
        String tail = rows.totalsRow().map(row -> ",\"totals\":" + row).orElse("")
                + (notes.isEmpty() ? "" : ",\"notes\":" + Json.write(notes))
                + "}";
        List<String> kept = rows.beside(head + "[]" + TRUNCATED + tail + checkNotes);
        return texts(head + JsonRows.array(kept) + (isCut(kept) ? TRUNCATED : "") + tail, checkNotes);
    }

    /** A bare array has no room for remarks, so they follow in a second block. */
    ToolReply asArray() {
        List<String> kept = rows.beside("[]" + CUT.formatted(JsonRows.MAX_ROWS) + "Totals: "
                + rows.totalsRow().orElse("") + notes);
        List<String> remarks = new ArrayList<>();
        if (isCut(kept)) {
            remarks.add(CUT.formatted(kept.size()));
        }
        rows.totalsRow().ifPresent(row -> remarks.add("Totals: " + row));
        remarks.addAll(notes);
        return texts(JsonRows.array(kept), remarks);
    }

    private static ToolReply texts(String result, List<String> remarks) {
        return texts(remarks.isEmpty() ? List.of(result) : List.of(result, String.join("\n", remarks)));
    }

    static ToolReply texts(List<String> texts) {
        return new ToolReply(Optional.empty(), texts, false);
    }

    private boolean isCut(List<String> kept) {
        return outcome.truncated() || kept.size() < outcome.rows();
    }
}
