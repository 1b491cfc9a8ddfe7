package io.clickhousex.clickhouse.login;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.core.CallContext;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.EngineRestarts;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An administrator changes a login, and restarts the server under a gateway that stays. */
@Embedded
@Timeout(120)
class ServerRestartTest {
    private EngineOptions options = EngineOptions.defaults();
    private EmbeddedEngine engine;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        engine.close();
    }

    @Test
    void theFirstCallWorksAfterARestartWithANewPasswordOrLimits() throws IOException {
        restart("first", "");
        options = EngineRestarts.withPort(options, engine.port());
        try (GatewayCaller caller = new GatewayCaller(
                engine.dsn("app", ""),
                "password_file",
                folder.resolve("password").toString())) {
            assertThat(Stream.generate(() -> caller.start("SELECT sleep(0.2)", CallContext.detached()))
                            .limit(6)
                            .toList())
                    .allMatch(call -> call.join().equals("0"));

            restart("second", "");
            assertThat(caller.write("CREATE DATABASE restarted").queryId()).isNotEmpty();

            restart("third", "<readonly>1</readonly>");
            assertThat(caller.text("SELECT 1")).isEqualTo("1");

            restart(
                    "third",
                    "<readonly>1</readonly><max_rows_to_read>1000</max_rows_to_read><read_overflow_mode>break</read_overflow_mode>");
            assertThat(caller.error("SELECT sum(number) FROM numbers(1000000)")).contains("max_rows_to_read=1000");

            restart("third", "<readonly>2</readonly><limit>3</limit>");
            assertThat(caller.read("SELECT * FROM numbers(10)", 100).truncated())
                    .isTrue();

            engine.close();
            assertThat(caller.error("SELECT 1")).contains("refused the connection");
        }
    }

    private void restart(String password, String settings) throws IOException {
        if (engine != null) {
            engine.close();
        }
        Files.writeString(folder.resolve("password"), password);
        engine =
                EmbeddedEngine.start(TestClickHouse.library(), options.withUsersXml("""
                <clickhouse>
                  <profiles><app>%s</app></profiles>
                  <users><app>
                    <password>%s</password><profile>app</profile><networks><ip>127.0.0.1</ip></networks>
                  </app></users>
                </clickhouse>""".formatted(settings, password)));
    }
}
