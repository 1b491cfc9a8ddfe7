package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A statement with a mark of its own, by which an administrator finds it in {@code system.processes}. */
public record MarkedStatement(String sql, String mark) implements AutoCloseable {
    private static final String MINE = " WHERE position(query, {mark:String}) AND query NOT LIKE '%position(%'";

    public static MarkedStatement of(String sql) {
        String mark = "m" + UUID.randomUUID().toString().replace("-", "");
        return new MarkedStatement(sql + " WHERE '" + mark + "' != ''", mark);
    }

    /** Never ends, never answers, and takes no processor time. */
    public static MarkedStatement silent() {
        return of("SELECT sum(sleep(0.05)) FROM numbers(1e15)");
    }

    public static void await(String event, BooleanSupplier happened) {
        long end = System.nanoTime() + Duration.ofSeconds(8).toNanos();
        while (!happened.getAsBoolean()) {
            assertThat(System.nanoTime() - end).as("waiting until " + event).isNegative();
            LockSupport.parkNanos(20_000_000);
        }
    }

    public long running() {
        return Long.parseLong(ask("SELECT count() FROM system.processes" + MINE));
    }

    String id() {
        return ask("SELECT query_id FROM system.processes" + MINE);
    }

    /** The wait is shorter than any time limit that the server was given, so that only a stop can end it. */
    public void awaitRunning(int count) {
        await(count + " of it run", () -> running() == count);
    }

    @Override
    public void close() {
        ask("KILL QUERY WHERE position(query, '" + mark + "') AND query NOT LIKE '%position(%' ASYNC");
    }

    private String ask(String question) {
        return TestClickHouse.shared()
                .query(question, Map.of("param_mark", mark))
                .strip();
    }
}
