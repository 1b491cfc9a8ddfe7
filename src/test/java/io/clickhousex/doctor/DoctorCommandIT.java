package io.clickhousex.doctor;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.clickhousex.clickhouse.login.ServerVersion;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorCommandIT {
    private static final TestClickHouse DATABASE = TestClickHouse.shared();
    private static final String SECRET = "s3cret-91c4";

    @TempDir
    Path home;

    @Test
    @OwnLogins
    void eachKindOfLoginShowsWhatItEnforcesOrWhyItIsRefused() {
        JarServer.Builder jar = JarServer.builder().arguments("doctor", "--json");
        for (Login login : Login.values()) {
            jar.env(variable(name(login), "DSN"), DATABASE.dsn(login));
        }
        jar.env(variable("writer", "DSN"), DATABASE.dsn()).env(variable("writer", "ALLOW_WRITE"), "true");
        jar.env(variable(name(Login.READONLY_2), "ALLOW_WRITE"), "true");
        JarRun run = JarRun.of(jar, home);

        assertThat(run.exitCode()).isOne();
        assertThat(run.out() + run.err()).doesNotContain(Login.PASSWORD);
        Map<String, JsonNode> profiles = profiles(run);
        assertThat(profiles.remove("default").path("status").asText()).isEqualTo("unused");
        assertThat(profiles.remove(name(Login.OFFSET_2)).path("error").asText()).contains("offset");
        profiles.forEach((name, profile) -> {
            assertThat(profile.path("error").asText()).as(name).isEmpty();
            assertThat(profile.path("latency_ms").asDouble()).isPositive();
        });
        Map<String, String> enforcers = Map.of(
                // Writes, outside sources, rows, time, abandoned reads.
                "writer",
                "none none guard guard guard",
                name(Login.ADMIN),
                "guard guard guard guard guard",
                name(Login.READONLY_1),
                "engine guard guard guard guard",
                name(Login.READONLY_2),
                "engine guard guard guard guard",
                name(Login.CONSTRAINED),
                "guard guard engine engine guard",
                name(Login.CONSTRAINED_BREAK),
                "engine guard engine guard guard",
                name(Login.QUERY_CACHE),
                "guard guard guard guard guard",
                name(Login.SELECT_ONLY),
                "engine engine guard guard guard",
                name(Login.READONLY_1_SELECT_ONLY),
                "engine engine guard guard none");
        enforcers.forEach((name, expected) -> {
            JsonNode protections = profiles.get(name).path("protections");
            assertThat(new String[] {"writes", "outside_sources", "rows", "time", "abandoned_reads"})
                    .extracting(key -> protections.path(key).path("by").asText())
                    .as(name)
                    .containsExactly(expected.split(" ", -1));
        });
        assertThat(profiles.get(name(Login.READONLY_2)).at("/warnings/0").asText())
                .contains("allow_write is on, but the login is read-only");
        // From 26.9 on, no login can turn the analyzer off.
        boolean mayBeOff = new ServerVersion(DATABASE.query("SELECT version()")).isBefore(26, 9);
        assertThat(profiles.keySet())
                .filteredOn(
                        name -> profiles.get(name).path("warnings").toString().contains("enable_analyzer=0"))
                .isEqualTo(mayBeOff ? List.of(name(Login.OLD_ANALYZER)) : List.of());
    }

    @Test
    void theTextGivesEverySettingWithItsSource() throws IOException {
        Map<String, ?> fields = Map.of("dsn", DATABASE.dsn(), "query_max_rows", 7, "description", "a\u001B[2Jb");
        Path file =
                Files.writeString(home.resolve("own.json"), Json.write(Map.of("profiles", Map.of("default", fields))));
        JarRun run = JarRun.of(
                JarServer.builder()
                        .arguments("doctor", "--config", file.toString())
                        .env("MCP_CLICKHOUSE_SNAPSHOT_MAX_ROWS", "99999"),
                home);

        assertThat(run.exitCode()).isZero();
        assertThat(run.err()).contains("above its ceiling");
        assertThat(run.out().replaceAll(" +", " "))
                .startsWith("Profile 'default': OK, ClickHouse "
                        + DATABASE.query("SELECT version()").strip() + ", ")
                .contains(ProfileSettings.ALL.stream()
                        .map(setting -> " " + setting.key() + " ")
                        .toList())
                .contains("query_max_rows 7 " + file, "snapshot_max_rows 50000 MCP_CLICKHOUSE_SNAPSHOT_MAX_ROWS")
                .contains("allow_write false default", "CREATE USER `mcp_default`", "GRANT SELECT ON `")
                .doesNotContain("\u001B");
    }

    @Test
    void failingProfilesGiveTheirCauseAndNoSecret() throws IOException {
        // Bound but not listening: it refuses, and nobody else can take it.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + closed.getLocalPort();
            Path wrong = Files.writeString(home.resolve("password"), SECRET);
            Map<String, String> variables = Map.of(
                    "MCP_CLICKHOUSE_DSN",
                    DATABASE.dsn(),
                    variable("closed", "DSN"),
                    "http://" + address + "?access_token=" + SECRET + "&proxy_path=" + SECRET,
                    variable("proxied", "DSN"),
                    withOption(DATABASE.dsn(), "http_proxy", "http://u:" + SECRET + "@" + address),
                    variable("broken", "DSN"),
                    "http://u:" + SECRET + "/x@" + address,
                    variable("misspelt", "DSN"),
                    withOption(DATABASE.dsn(), "pasword", SECRET),
                    variable("rejected", "DSN"),
                    DATABASE.dsn(),
                    variable("rejected", "PASSWORD_FILE"),
                    wrong.toString(),
                    variable("pasted", "DSN"),
                    DATABASE.dsn(),
                    variable("pasted", "PASSWORD_FILE"),
                    SECRET,
                    variable("empty", "DESCRIPTION"),
                    "No dsn");
            JarRun text = JarRun.of(JarServer.builder().env(variables).arguments("doctor"), home);
            JarRun json = JarRun.of(JarServer.builder().env(variables).arguments("doctor", "--json"), home);

            String path = Dsn.parse(DATABASE.dsn()).options().proxyPath().orElse(SECRET);
            for (JarRun run : new JarRun[] {text, json}) {
                assertThat(run.exitCode()).isOne();
                assertThat(run.out() + run.err()).doesNotContain(SECRET, path, Login.PASSWORD, "\tat ");
            }
            Map<String, JsonNode> profiles = profiles(json);
            assertThat(profiles.get("default").path("status").asText()).isEqualTo("ok");
            Map.of(
                            "closed", "refused",
                            "proxied", "refused",
                            "broken", "cannot use its dsn",
                            "misspelt", "pasword",
                            "rejected", "password",
                            "pasted", "cannot use its password_file",
                            "empty", "has no dsn")
                    .forEach((name, cause) -> {
                        assertThat(profiles.get(name).path("error").asText()).contains(cause);
                        assertThat(text.out()).contains("Profile '" + name + "': FAILED");
                    });
        }
    }

    /** The server holds each request until it has one from every profile. */
    @Test
    void profilesAreCheckedInParallel() throws IOException {
        CountDownLatch arrivals = new CountDownLatch(5);
        AtomicBoolean alone = new AtomicBoolean();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newCachedThreadPool(DaemonThreads.named("held")));
        server.createContext("/", exchange -> {
            try (exchange) {
                arrivals.countDown();
                alone.compareAndSet(false, !arrivals.await(20, SECONDS));
                exchange.sendResponseHeaders(404, -1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
        try {
            JarServer.Builder jar = JarServer.builder().arguments("doctor");
            for (int n = 0; n < 5; n++) {
                jar.env(
                        variable("p" + n, "DSN"),
                        "http://127.0.0.1:" + server.getAddress().getPort());
            }
            assertThat(JarRun.of(jar, home).exitCode()).isOne();
            assertThat(arrivals.getCount()).isZero();
            assertThat(alone).isFalse();
        } finally {
            server.stop(0);
        }
    }

    private static String name(Login login) {
        return login.user().replace("_", "");
    }

    private static String variable(String profile, String field) {
        return "MCP_CLICKHOUSE_PROFILES_" + profile + "_" + field;
    }

    private static Map<String, JsonNode> profiles(JarRun run) {
        Map<String, JsonNode> byName = new HashMap<>();
        Json.tree(run.out())
                .path("profiles")
                .forEach(profile -> byName.put(profile.path("name").asText(), profile));
        return byName;
    }
}
