package io.clickhousex.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.bench.JarLauncher;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.testing.RawHttp;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same queries straight to ClickHouse and through the server, in turns. Runs only when named, as docs/evidence.md shows. */
class Throughput {
    private static final int CLIENTS = 64;
    private static final int ROUNDS = 3;
    private static final int WARM_UP_CALLS = Integer.getInteger("warmup", 70_000);
    private static final Duration ROUND = Duration.ofSeconds(Integer.getInteger("seconds", 4));

    private record Query(String name, String sql, String expected) {}

    private record Target(String name, URI url, Map<String, String> headers, UnaryOperator<String> body) {}

    /** The processor times are in nanoseconds. */
    private record Tally(long calls, long nanos, long server, long engine, long clients) {
        Tally plus(Tally other, int sign) {
            return new Tally(
                    calls + sign * other.calls,
                    nanos + sign * other.nanos,
                    server + sign * other.server,
                    engine + sign * other.engine,
                    clients + sign * other.clients);
        }

        double rate() {
            return calls * 1e9 / nanos;
        }
    }

    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS, DaemonThreads.named("client"));
    private final AtomicLong calls = new AtomicLong();
    private final CloseableHttpClient http =
            HttpClients.createMinimal(PoolingHttpClientConnectionManagerBuilder.create()
                    .setMaxConnPerRoute(CLIENTS)
                    .setMaxConnTotal(4 * CLIENTS)
                    .build());

    @Test
    void againstDirectHttp(@TempDir Path home) throws Exception {
        List<Query> queries = List.of(
                new Query("SELECT 1 value", "SELECT 123456 * 7", "864192"),
                new Query(
                        "GROUP BY, 1M rows",
                        "SELECT number % 100 AS k, sum(number) FROM numbers(1000000) GROUP BY k ORDER BY k",
                        "5000490000"));
        JarServer.Builder launch = HttpJar.withToken()
                .launcher(JarLauncher.packedCommand())
                .env("MCP_CLICKHOUSE_HTTP_MAX_CALLS", String.valueOf(CLIENTS))
                .env("MCP_CLICKHOUSE_MAX_CONCURRENT_QUERIES", String.valueOf(CLIENTS));
        try (HttpJar jar = HttpJar.start(launch, home);
                http) {
            List<Target> targets = List.of(direct(), through(jar, Generation.CLASSIC), through(jar, Generation.MODERN));
            // By count, which is what the compilers of both JVMs go by.
            for (Target target : targets.subList(1, targets.size())) {
                long end = calls.get() + WARM_UP_CALLS;
                while (calls.get() < end) {
                    run(jar, target, queries.get(0), ROUND);
                }
            }
            System.out.println("| Query | Route | Calls/s | Of direct | Server ms | ClickHouse ms | Clients ms |");
            for (Query query : queries) {
                Map<Target, Tally> totals = new LinkedHashMap<>();
                for (int round = 0; round < ROUNDS; round++) {
                    for (Target target : targets) {
                        totals.merge(target, run(jar, target, query, ROUND), (sum, more) -> sum.plus(more, 1));
                    }
                }
                totals.forEach((target, sum) -> System.out.printf(
                        Locale.ROOT,
                        "| %s | %s | %.0f | %.0f%% | %.2f | %.2f | %.2f |%n",
                        query.name(),
                        target.name(),
                        sum.rate(),
                        100 * sum.rate() / totals.get(targets.get(0)).rate(),
                        sum.server() / 1e6 / sum.calls(),
                        sum.engine() / 1e6 / sum.calls(),
                        sum.clients() / 1e6 / sum.calls()));
            }
        }
        var system = ManagementFactory.getOperatingSystemMXBean();
        System.out.printf(
                Locale.ROOT,
                "%d cores, load average %.1f%n",
                system.getAvailableProcessors(),
                system.getSystemLoadAverage());
    }

    private Tally run(HttpJar jar, Target target, Query query, Duration time) throws Exception {
        Tally before = now(jar);
        StringEntity body = new StringEntity(target.body().apply(query.sql()), ContentType.APPLICATION_JSON);
        Callable<Void> client = () -> {
            while (System.nanoTime() - before.nanos() < time.toNanos()) {
                HttpPost request = new HttpPost(target.url());
                target.headers().forEach(request::setHeader);
                request.setEntity(body);
                assertThat(http.execute(request, new BasicHttpClientResponseHandler()))
                        .contains(query.expected());
                calls.incrementAndGet();
            }
            return null;
        };
        for (Future<Void> result : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
            result.get();
        }
        return now(jar).plus(before, -1);
    }

    /** The embedded engine is this JVM's only other child. */
    private Tally now(HttpJar jar) {
        ProcessHandle server = jar.process().toHandle();
        long engine = ProcessHandle.current()
                .children()
                .filter(child -> !child.equals(server))
                .mapToLong(Throughput::cpu)
                .sum();
        return new Tally(calls.get(), System.nanoTime(), cpu(server), engine, cpu(ProcessHandle.current()));
    }

    private static long cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static Target direct() {
        HttpRequest request = RawHttp.request(
                TestClickHouse.shared().dsn(), "", Map.of("default_format", "TabSeparatedWithNamesAndTypes"));
        Map<String, String> headers = new HashMap<>();
        request.headers().map().forEach((name, values) -> headers.put(name, values.get(0)));
        return new Target("direct", request.uri(), headers, sql -> sql);
    }

    private static Target through(HttpJar jar, Generation generation) {
        HttpHost host = jar.host(generation);
        return new Target(
                generation == Generation.MODERN ? "2026-07-28" : "older revisions",
                jar.url(),
                host.addressed("tools/call", Map.of("name", "run_query")).headers(),
                sql -> host.body(1, "tools/call", Map.of("name", "run_query", "arguments", Map.of("sql", sql))));
    }
}
