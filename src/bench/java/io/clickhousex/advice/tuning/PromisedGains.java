package io.clickhousex.advice.tuning;

import static io.clickhousex.advice.tuning.AdviceReplay.each;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

/** Applies every piece of advice to a fresh copy of a warehouse table, replays the workload, and prints promise and outcome. */
class PromisedGains {
    private static final TestClickHouse SERVER = TestClickHouse.shared();

    @Test
    void eachKindOfAdviceKeepsItsPromise() throws IOException {
        loadTwentyfold();
        Map<String, List<String>> workloads = new LinkedHashMap<>();
        workloads.put(
                "dw.events",
                Stream.of(
                                each(
                                        "SELECT url FROM dw.events WHERE session_id = %s",
                                        1111, 22222, 33333, 44444, 55555, 66666, 70000),
                                each(
                                        "SELECT count(), max(ts) FROM dw.events WHERE url = 'https://shop.example/p/%s'",
                                        11, 222, 333, 1444, 2555, 3666, 4777),
                                each(
                                        "SELECT device, count() FROM dw.events WHERE site_id = 2 AND load_ms > %s GROUP BY device",
                                        100, 500, 1000, 1500, 2000, 2500))
                        .flatMap(List::stream)
                        .toList());
        workloads.put(
                "dw.api_calls",
                each(
                        "SELECT endpoint, status, avg(latency_ms) FROM dw.api_calls WHERE tenant_id = %s GROUP BY ALL",
                        7, 77, 777, 1234, 1999));
        workloads.put(
                "dw.orders",
                each(
                        "SELECT sum(net_amt) FROM dw.orders WHERE user_id = cityHash64(toUInt64(%s))",
                        7, 77, 777, 1234, 1999));
        workloads.put(
                "ops.logs",
                each(
                        "SELECT message FROM ops.logs WHERE trace_id = sipHash128(toUInt64(%s))",
                        7, 7777, 77777, 123456, 199999));
        SERVER.execute(
                "CREATE TABLE dw.loads (site_id UInt16, user_id UInt64, load_ms UInt64, INDEX ix_user user_id TYPE bloom_filter GRANULARITY 1)"
                        + " ENGINE = MergeTree ORDER BY site_id AS SELECT site_id, user_id, ifNull(load_ms, 0) FROM dw.events");
        workloads.put(
                "dw.loads",
                each(
                        "SELECT uniq(user_id), avg(load_ms) FROM dw.loads WHERE site_id = %s",
                        IntStream.range(0, 20).boxed().toArray()));
        workloads.forEach((table, workload) -> {
            AdviceReplay replay = new AdviceReplay(SERVER, table, workload);
            replay.run();
            replay.ageLog(6);
            long start = System.nanoTime();
            ToolCaller.Result review = replay.review(Login.READONLY_1);
            System.out.printf(
                    "%s was reviewed in %.1f s: %s%n", table, (System.nanoTime() - start) / 1e9, review.text());
            assertThat(review.lines("advice")).isNotEmpty().allSatisfy(advice -> compare(replay, advice));
        });
    }

    private static void compare(AdviceReplay original, String advice) {
        String copy = original.table() + "_copy";
        SERVER.execute("CREATE TABLE " + copy + " CLONE AS " + original.table());
        Matcher subject = Pattern.compile("(?:index on|sorted by) (\\w+)").matcher(advice);
        boolean sparesRows = subject.find();
        AdviceReplay replay = new AdviceReplay(
                SERVER,
                copy,
                original.workload().stream()
                        .filter(query -> !sparesRows || query.contains("WHERE " + subject.group(1)))
                        .map(query -> query.replace(original.table(), copy))
                        .toList());
        if (advice.contains("CODEC(")) {
            // What merging alone saves is not the codec's doing.
            SERVER.execute("OPTIMIZE TABLE " + copy + " FINAL");
        }
        double rows = replay.run();
        double bytes = replay.tableBytes();
        replay.apply(advice.replace(original.table(), copy));
        double promised = sparesRows ? AdviceReplay.promisedRows(advice) : AdviceReplay.promisedBytes(advice);
        double rowsAfter = replay.run();
        double saved = bytes - replay.tableBytes();
        System.out.printf(
                "| %s | %s | %s |%n",
                original.table(),
                advice.replaceFirst("[:,].*", ""),
                sparesRows
                        ? "%,.0f rows | %,.0f rows | %,.0f rows".formatted(rows, promised, rowsAfter)
                        : "%.2f MiB | %.2f MiB less | %.2f MiB less"
                                .formatted(bytes / (1 << 20), promised / (1 << 20), saved / (1 << 20)));
        SERVER.execute("DROP TABLE " + copy + " SYNC");
        SERVER.execute("DROP TABLE IF EXISTS " + copy + "_resorted SYNC");
        assertThat(sparesRows ? rows - rowsAfter : saved)
                .isGreaterThan(0.6 * (sparesRows ? rows - promised : promised));
    }

    /** The tests' warehouse with twenty times the rows over the same days, in granules of the usual size. */
    private static void loadTwentyfold() throws IOException {
        Stream.of("dw", "ops").forEach(database -> SERVER.execute("CREATE DATABASE " + database));
        String script = Pattern.compile("numbers\\((\\d+)\\)")
                .matcher(IOUtils.resourceToString("/warehouse.sql", UTF_8))
                .replaceAll(rows -> "numbers(" + 20 * Long.parseLong(rows.group(1)) + ")")
                .replaceAll("number \\* (\\d+)", "intDiv(number * $1, 20)")
                .replace("number % 100 = 0", "number % 2000 = 0")
                .replace("index_granularity = 512", "index_granularity = 8192");
        Stream.of(script.strip().split(";\\R", -1)).forEach(SERVER::execute);
        SERVER.execute("OPTIMIZE TABLE dw.events FINAL");
    }
}
