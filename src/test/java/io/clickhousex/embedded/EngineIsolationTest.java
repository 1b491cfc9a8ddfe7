package io.clickhousex.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.EngineRestarts;
import io.clickhousex.testing.RawHttp;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Embedded
class EngineIsolationTest {
    private static final EngineOptions OPTIONS = EngineOptions.defaults();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @AutoClose
    private static final EmbeddedEngine ENGINE = EmbeddedEngine.start(TestClickHouse.library(), OPTIONS);

    @Test
    void answersOnItsDsn() {
        assertThat(RawHttp.query(ENGINE.dsn("default", "", "system"), "SELECT currentDatabase()", Map.of()))
                .isEqualTo("system\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/query", "/ping", "/play", "/dashboard", "/replicas_status", "/metrics", "/HALF"})
    void servesNothingWithoutTheSecret(String path) throws IOException, InterruptedException {
        String target = path.replace("HALF", OPTIONS.secret().substring(0, 24)) + "?query=SELECT+1";
        for (String method : new String[] {"GET", "POST"}) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ENGINE.port() + target))
                    .method(method, HttpRequest.BodyPublishers.noBody())
                    .build();
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(method).isEqualTo(404);
            assertThat(response.body() + response.headers()).doesNotContain(OPTIONS.secret());
        }
    }

    @Test
    void keepsTheSecretFromOtherAccounts() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ENGINE.folder())))
                .isEqualTo("rwx------");
        assertThat(ProcessHandle.of(ENGINE.pid())
                        .orElseThrow()
                        .info()
                        .commandLine()
                        .orElseThrow())
                .doesNotContain(OPTIONS.secret());
        assertThat(OPTIONS.toString()).doesNotContain(OPTIONS.secret());
        assertThat(EngineOptions.defaults().secret()).isNotEqualTo(OPTIONS.secret());
    }

    @Test
    void aBadStatementGivesTheEnginesReason() {
        assertThatThrownBy(() -> ENGINE.execute("SELECT * FROM absent"))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("UNKNOWN_TABLE");
    }

    @Test
    void aTakenPortIsNamed() {
        EngineOptions samePort = EngineRestarts.withPort(EngineOptions.defaults(), ENGINE.port());
        assertThatThrownBy(() -> EmbeddedEngine.start(TestClickHouse.library(), samePort))
                .isInstanceOf(UserException.class)
                .hasMessageStartingWith("Port " + ENGINE.port() + " is taken");
    }
}
