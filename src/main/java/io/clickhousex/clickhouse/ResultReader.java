package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.login.SettingsPlan;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.clickhouse.rows.TsvReader;
import io.clickhousex.clickhouse.rows.TsvReader.Ahead;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.QueryExchange;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.clickhouse.transport.ResponseBody.Lookalike;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Feeds one response to a sink, up to the row cap. Rows are counted here, as a server-side cap can change a result. */
final class ResultReader {
    /** Most results end this soon after the cap, which saves a connection, a plan and a kill. */
    private static final long LINGER_MILLIS = 15;

    private static final Duration PLAN_TIME = Duration.ofMillis(600);
    private static final int MAX_AMBIGUOUS_BYTES = 8 << 20;

    private final RequestSender sender;
    private final QueryExchange exchange;
    private final TotalsCheck totals;
    private final Deadline deadline;
    private final TsvReader reader;
    private final List<String> notes = new ArrayList<>();
    private boolean emptyRowPossible;
    private volatile boolean planTooSlow;

    ResultReader(RequestSender sender, QueryExchange exchange, TotalsCheck totals, Deadline deadline) {
        this.sender = sender;
        this.exchange = exchange;
        this.totals = totals;
        this.deadline = deadline;
        reader = new TsvReader(exchange.body());
    }

    /** Most writes answer with nothing at all, and a FORMAT clause that the guard does not know stays in. */
    Optional<ReadOutcome> readIfAny(RowSink sink, long maxRows, SettingsPlan plan) throws IOException {
        if (!reader.hasLine()) {
            return Optional.empty();
        }
        if (!exchange.isTsv()) {
            sender.stop(exchange);
            throw new UserException("The statement ran, but chose its own output format. Remove that to see its rows.");
        }
        return Optional.of(read(sink, maxRows, plan));
    }

    ReadOutcome read(RowSink sink, long maxRows, SettingsPlan plan) throws IOException {
        plan.limits().requireWhole(exchange);
        notes.addAll(plan.notes());
        List<ResultColumn> columns = reader.readHeader();
        emptyRowPossible = columns.size() == 1 && columns.get(0).mayBeEmpty();
        if (columns.get(columns.size() - 1).mayBeEmpty()) {
            exchange.body().takeLookalikeFor(exchange.request().waitsForEnd() ? Lookalike.ROW : Lookalike.ERROR_OR_ROW);
        }
        sink.columns(columns);
        long loginRows = plan.limits().maxRows();
        long cap = Math.min(Math.min(maxRows, loginRows), plan.requested().resultRows());
        long rows = 0;
        boolean truncated = false;
        while (!truncated && hasRow()) {
            if (rows < cap) {
                TsvReader.Progress progress = reader.readRows(sink, cap - rows);
                rows += progress.kept();
                truncated = progress.refused();
            } else {
                truncated = true;
            }
        }
        plan.requested().requireFewReturned(truncated ? rows + 1 : rows);
        if (!truncated || skipRows()) {
            readTotals(sink);
            if (deadline.isOver()) {
                // The server ends a query quietly at its own deadline, if the login says so.
                throw new UserException(deadline.cause());
            }
        }
        if (!truncated && exchange.hasNoEndMark()) {
            notes.add("A proxy sent this without an end mark, so lost rows would go unseen; have it use HTTP/1.1.");
        }
        if (rows == loginRows) {
            notes.add("The login is limited to " + loginRows + " rows a result.");
        }
        String zone = exchange.header("X-ClickHouse-Timezone").orElse("UTC");
        return new ReadOutcome(
                columns, rows, truncated || rows == loginRows, zone, notes, exchange.summary("read_rows"));
    }

    /** An empty line comes before the totals, but with one column it is also a row that holds the empty string. */
    private boolean hasRow() throws IOException {
        if (!reader.hasLine()) {
            return false;
        }
        if (!reader.atEmptyLine()) {
            return true;
        }
        if (!emptyRowPossible) {
            return false;
        }
        if (reader.peekPastEmptyLine(TsvReader.PART_BYTES) == Ahead.OTHER || !totals.expected(deadline)) {
            return true;
        }
        Ahead ahead = reader.peekPastEmptyLine(MAX_AMBIGUOUS_BYTES);
        if (ahead == Ahead.TOO_FAR) {
            throw new UserException("The totals cannot be told from the rows. Select a second column.");
        }
        return ahead == Ahead.OTHER;
    }

    private void readTotals(RowSink sink) throws IOException {
        if (reader.hasLine()) {
            reader.skipEmptyLine();
            reader.readRow(sink.totals());
        }
        if (reader.hasLine()) {
            throw new TsvReader.Malformed();
        }
    }

    /** Returns true at the end of the rows, or false once the plan shows that no totals follow them. */
    private boolean skipRows() throws IOException {
        SharedThreads threads = sender.threads();
        Runnable stopUnlessTotals = () -> {
            Deadline planTime = deadline.atMost(PLAN_TIME, "plan");
            if (!totals.expected(planTime)) {
                planTooSlow = planTime.isOver();
                exchange.abort(QueryExchange.Abort.ENOUGH);
            }
        };
        Future<?> linger = threads.timer()
                .schedule(() -> threads.background().execute(stopUnlessTotals), LINGER_MILLIS, TimeUnit.MILLISECONDS);
        try {
            while (hasRow()) {
                reader.readRows(DiscardingSink.ROWS, Long.MAX_VALUE);
            }
            return true;
        } catch (IOException cutOff) {
            if (exchange.aborted().filter(QueryExchange.Abort.ENOUGH::equals).isEmpty()) {
                throw cutOff;
            }
            if (!sender.stop(exchange)) {
                notes.add(RequestSender.stillRunning(exchange));
            }
            if (planTooSlow) {
                notes.add("If a view here has WITH TOTALS, its totals are missing; add a LIMIT to get them.");
            }
            return false;
        } finally {
            linger.cancel(false);
        }
    }
}
