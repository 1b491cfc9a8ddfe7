package io.clickhousex.clickhouse.progress;

import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Looks up a call's running statement in {@code system.processes}. Progress headers would need a setting that a
 * {@code readonly=1} login cannot send, stop at the first row, and overflow a proxy's buffer.
 */
public final class QueryProgress {
    private static final String LOOK = """
            SELECT read_rows, total_rows_approx, written_rows FROM system.processes WHERE query_id = {id:String}""";

    /** Each look counts against the login's quota, so they become fewer. */
    private static final int QUICK_LOOKS = 30;

    private static final Duration QUICK = Duration.ofSeconds(1);
    private static final Duration SLOW = Duration.ofSeconds(5);
    private static final Duration LOOK_TIME = Duration.ofSeconds(5);

    private QueryProgress() {}

    /**
     * Reports until the call has ended, or until a look fails, as it does for a login without that table.
     *
     * @param running the id of the statement that the call sent last
     */
    public static void follow(
            Supplier<String> running,
            Cancellation ended,
            BiFunction<ReadStatement, Deadline, List<List<String>>> ask,
            Consumer<String> report) {
        try {
            for (int looks = 1; !ended.isCancelled(); looks++) {
                Deadline next = Deadline.after(looks < QUICK_LOOKS ? QUICK : SLOW, "progress", ended);
                // Not under the call's end, which would cost a connection and a kill.
                Deadline deadline = Deadline.after(LOOK_TIME, "progress", new Cancellation());
                for (List<String> row : ask.apply(Guard.internal(LOOK, Map.of("id", running.get())), deadline)) {
                    long read = Long.parseLong(row.get(0));
                    if (read > 0 && !ended.isCancelled()) {
                        report.accept(message(read, Long.parseLong(row.get(1)), Long.parseLong(row.get(2))));
                    }
                }
                next.await((step, unit) -> {
                    unit.sleep(step);
                    return false;
                });
            }
        } catch (UserException refusedOrLate) {
            LoggerFactory.getLogger(QueryProgress.class).debug("A query's progress is not known", refusedOrLate);
        }
    }

    /** The total is the engine's estimate. It is zero where the engine has none, and may grow as the query goes on. */
    static String message(long read, long total, long written) {
        // A sort or a join may run long after the last row is read, which 100% would hide.
        return (total <= read
                        ? String.format(Locale.ROOT, "Read %,d rows", read)
                        : String.format(Locale.ROOT, "Read %,d of about %,d rows (%d%%)", read, total, (int)
                                (100.0 * read / total)))
                + (written == 0 ? "" : String.format(Locale.ROOT, ", wrote %,d", written))
                + (total == read ? "; still working" : "");
    }
}
