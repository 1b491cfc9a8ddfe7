package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Why the guard exists: the engine runs each of these under {@code readonly=1}, on a file and a server of the test's own. */
@Embedded
class ReadonlyGapsTest {
    private static final AtomicInteger REQUESTS = new AtomicInteger();
    private static HttpServer server;

    @TempDir
    static Path folder;

    @BeforeAll
    static void serve() throws IOException {
        Files.writeString(folder.resolve("own.csv"), "marker\n7\n");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            REQUESTS.incrementAndGet();
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(200, head ? -1 : 0);
            if (!head) {
                exchange.getResponseBody().write("marker\n7\n".getBytes(StandardCharsets.UTF_8));
            }
            exchange.close();
        });
        server.start();
    }

    @AfterAll
    static void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM (SELECT * FROM url(URL, LineAsString) SETTINGS readonly = 0)",
                "WITH a AS (SELECT * FROM url(URL, LineAsString) SETTINGS readonly = 0) SELECT * FROM a",
                "SELECT * FROM (SELECT getSetting('log_comment') SETTINGS log_comment = 'marker')",
                "SELECT * FROM (SELECT if(getSetting('final'), 'marker', '') SETTINGS final)",
                "DESCRIBE url(URL, CSVWithNames)",
                "DESCRIBE file(PATH, CSVWithNames)",
                "SELECT file(PATH)",
                "SELECT \"file\"(PATH)",
                "SELECT “file”(PATH)",
                "SELECT `\\x66ile`(PATH)",
                "SELECT `fi\\Nle`(PATH)",
                "SELECT arrayMap(file, [PATH])",
                "SELECT arrayMap((file), [PATH])",
                "SELECT arrayMap(+file, [PATH])",
                "SELECT arrayMap(ALL file AS f, [PATH])",
                "SELECT arrayMap()(file, [PATH])",
                "SELECT arrayMap({f:Identifier}, [PATH])",
                "SELECT a FROM values($$b UInt8, a String ALIAS file(PATH)$$, 1)",
                "SELECT a FROM generateRandom($$b UInt8, `a`ALIAS`file`(PATH)$$) LIMIT 1",
                "SELECT a FROM numbers(1) n LEFT JOIN null($$b UInt64, a ALIAS file(PATH)$$) z ON b = number",
                "SELECT arrayReduce($$groupConcat(file(PATH))$$, ['a', 'b'])",
                "WITH $$groupConcat(file(PATH))$$ AS f SELECT arrayReduceInRanges(f, [(1, 2)], ['a', 'b'])",
                "SELECT toTypeName(initializeAggregation($$groupConcatState(file(PATH))$$, 'a'))",
                "SELECT * APPLY file FROM (SELECT PATH)",
                "SELECT * APPLY (file) FROM (SELECT PATH)"
            })
    void theGuardRefusesWhatTheEngineRunsDespiteReadonly(String template) {
        String sql = template.replace(
                        "URL", "'http://127.0.0.1:" + server.getAddress().getPort() + "/'")
                .replace("PATH", SqlQuoting.literal(folder.resolve("own.csv").toString()));
        int before = REQUESTS.get();
        assertThatThrownBy(() -> StatementSender.read(sql, Map.of("f", "file"))).isInstanceOf(UserException.class);
        assertThat(REQUESTS).hasValue(before);
        assertThat(TestClickHouse.shared().query(sql, Map.of("readonly", "1", "param_f", "file")))
                .contains("marker");
    }
}
