package io.clickhousex.http;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.DaemonThreads;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fifty logins on two replicas behind nginx, of which one is killed. It needs nginx, so it runs only when named. */
class Replicas {
    private static final int CALLERS = 50;
    private static final int ROUNDS = Integer.getInteger("rounds", 9);
    private static final Pattern MARK = Pattern.compile("(?:secret|vault)_(\\d+)");
    /** The same text for all. Each login's row filter leaves one row. */
    private static final String SQL = "SELECT currentUser() AS who, secret FROM company.secrets";

    private record Made(String snapshot, String export) {}

    private final Map<Integer, List<Made>> made = new ConcurrentHashMap<>();
    private final AtomicInteger rounds = new AtomicInteger();
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();
    private final AtomicInteger lost = new AtomicInteger();
    private final CompletableFuture<Integer> underLoad = new CompletableFuture<>();
    private volatile boolean killing;

    @Test
    void nobodySeesAnothersDataAndOneReplicaIsEnough(@TempDir Path root) throws IOException {
        try (EmbeddedEngine engine = company();
                HttpJar doomed = replica(engine, root, "doomed");
                HttpJar survivor = replica(engine, root, "survivor");
                Nginx nginx = Nginx.start(Files.createDirectory(root.resolve("nginx")), List.of(doomed, survivor))) {
            long start = System.nanoTime();
            CompletableFuture<Void> all = CompletableFuture.allOf(IntStream.range(0, CALLERS)
                    .mapToObj(n -> CompletableFuture.runAsync(
                            () -> work(n, nginx.url()),
                            task -> DaemonThreads.named("caller")
                                    .newThread(task)
                                    .start()))
                    .toArray(CompletableFuture<?>[]::new));
            CompletableFuture.anyOf(underLoad, all).join();
            killing = true;
            doomed.process().destroyForcibly().onExit().join();
            all.join();

            // What the dead replica made is still there, and now nothing fails.
            killing = false;
            made.forEach((n, files) -> files.forEach(own -> readOwn(n, host(n, n, nginx.url()), own)));

            assertThat(audited(doomed)).isGreaterThan(CALLERS);
            assertThat(lost.get()).as("one request a caller can be in flight").isLessThanOrEqualTo(CALLERS);
            System.out.printf(
                    "%d requests in %d s. Audited: %d by the killed replica, %d by the other."
                            + " Reads of another's files, all refused: %d. Lost with the replica: %d.%n",
                    requests.get(),
                    (System.nanoTime() - start) / 1_000_000_000,
                    audited(doomed),
                    audited(survivor),
                    refused.get(),
                    lost.get());
        }
    }

    private void work(int n, URI url) {
        HttpHost host = host(n, n, url);
        for (int round = 1; round <= ROUNDS; round++) {
            assertThat(ask(n, () -> host.query(SQL)).text()).contains("user" + n + ",secret_" + n);
            assertThat(ask(n, () -> host.call("describe_schema", Map.of())).text())
                    .contains("vault_" + n);
            Made own = new Made(
                    field(n, host, "run_query", Map.of("sql", SQL, "snapshot", true), "snapshot_uri"),
                    field(n, host, "export_query", Map.of("sql", SQL, "file", "mine.csv"), "url"));
            assertThat(own.export()).startsWith(url.resolve("/exports/").toString());
            made.computeIfAbsent(n, none -> new CopyOnWriteArrayList<>()).add(own);
            readOwn(n, host, own);

            int other = (n + 1 + round % (CALLERS - 1)) % CALLERS;
            HttpHost wrongKey = host(other, n, url);
            assertThat(ask(n, () -> wrongKey.query(SQL)).text()).contains("rejected the login");
            made.getOrDefault(other, List.of()).stream().limit(1).forEach(theirs -> {
                for (HttpHost stranger : List.of(host, wrongKey)) {
                    assertThat(ask(n, () -> read(stranger, theirs)).body()).contains("No such snapshot");
                    assertThat(ask(n, () -> fetch(stranger, theirs)).status()).isEqualTo(404);
                    refused.addAndGet(2);
                }
            });
            if (rounds.incrementAndGet() == CALLERS * ROUNDS / 3) {
                underLoad.complete(round);
            }
        }
    }

    private void readOwn(int n, HttpHost host, Made own) {
        String csv = "who,secret\r\nuser" + n + ",secret_" + n + "\r\n";
        assertThat(ask(n, () -> read(host, own)).result().at("/contents/0/text").asText())
                .isEqualTo(csv);
        assertThat(ask(n, () -> fetch(host, own)).body()).isEqualTo(csv);
    }

    private String field(int n, HttpHost host, String tool, Map<String, ?> arguments, String key) {
        HttpHost.Answer answer = ask(n, () -> host.call(tool, arguments));
        assertThat(answer.body()).contains(key);
        return answer.result().path("structuredContent").path(key).asText();
    }

    /** Every answer is searched for the marks of others. A request that died with the replica is sent once more. */
    private HttpHost.Answer ask(int n, Supplier<HttpHost.Answer> request) {
        requests.incrementAndGet();
        HttpHost.Answer answer = attempt(request);
        assertThat(MARK.matcher(answer.body()).results().map(MatchResult::group))
                .isSubsetOf("secret_" + n, "vault_" + n);
        return answer;
    }

    private HttpHost.Answer attempt(Supplier<HttpHost.Answer> request) {
        try {
            HttpHost.Answer answer = request.get();
            if (answer.status() != 502 || !killing) {
                return answer;
            }
        } catch (CompletionException cutShort) {
            if (!killing || !(cutShort.getCause() instanceof IOException)) {
                throw cutShort;
            }
        }
        lost.incrementAndGet();
        return request.get();
    }

    private static HttpHost.Answer read(HttpHost host, Made files) {
        return host.request(1, "resources/read", Map.of("uri", files.snapshot()))
                .join();
    }

    private static HttpHost.Answer fetch(HttpHost host, Made files) {
        return host.at(files.export()).send("GET");
    }

    private static HttpHost host(int user, int key, URI url) {
        return new HttpHost(url, key % 2 == 0 ? Generation.CLASSIC : Generation.MODERN, Map.of())
                .bearer(HttpJar.TOKEN)
                .header("X-ClickHouse-User", "user" + user)
                .header("X-ClickHouse-Key", "key" + key);
    }

    private static long audited(HttpJar replica) {
        return replica.log().lines().filter(line -> line.startsWith("{")).count();
    }

    private static HttpJar replica(EmbeddedEngine engine, Path root, String name) throws IOException {
        JarServer.Builder launch = HttpJar.launch()
                .env("MCP_CLICKHOUSE_HTTP_AUTH_TOKEN", HttpJar.TOKEN)
                .env("MCP_CLICKHOUSE_HTTP_ALLOWED_HOSTS", "127.0.0.1:*")
                // All the wrong keys count as one caller.
                .env("MCP_CLICKHOUSE_HTTP_MAX_CALLS", String.valueOf(CALLERS))
                .env("MCP_CLICKHOUSE_DSN", engine.dsn("nobody", ""))
                .env("MCP_CLICKHOUSE_CREDENTIALS", "caller")
                .env("MCP_CLICKHOUSE_TOOLSETS", "schema,export")
                .env("MCP_CLICKHOUSE_SNAPSHOT_DIR", root.resolve("snapshots").toString())
                .env("MCP_CLICKHOUSE_EXPORT_DIR", root.resolve("exports").toString());
        return HttpJar.start(launch, Files.createDirectory(root.resolve(name)));
    }

    private static EmbeddedEngine company() {
        String users =
                IntStream.range(0, CALLERS).mapToObj(n -> """
                <user%1$d>
                  <password>key%1$d</password><networks><ip>::/0</ip></networks><profile>default</profile>
                  <grants><query>GRANT SELECT ON company.*</query><query>GRANT SELECT ON vault_%1$d.*</query></grants>
                  <databases><company><secrets><filter>owner = %1$d</filter></secrets></company></databases>
                </user%1$d>""".formatted(n)).collect(joining());
        EmbeddedEngine engine = EmbeddedEngine.start(
                TestClickHouse.library(),
                EngineOptions.defaults().withUsersXml("<clickhouse><users>" + users + "</users></clickhouse>"));
        engine.execute("CREATE DATABASE company");
        engine.execute("CREATE TABLE company.secrets ENGINE = MergeTree ORDER BY owner AS"
                + " SELECT number AS owner, concat('secret_', toString(number)) AS secret FROM numbers(" + CALLERS
                + ")");
        for (int n = 0; n < CALLERS; n++) {
            engine.execute("CREATE DATABASE vault_" + n);
            engine.execute("CREATE TABLE vault_" + n + ".notes (text String) ENGINE = Memory");
        }
        return engine;
    }
}
