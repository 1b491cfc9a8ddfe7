package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.tls.PrivateCa;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OwnLogins
class FirstConnectionTest {
    private static final String USER = Login.READONLY_1.user();
    private static final String DSN = TestClickHouse.shared().dsn(Login.READONLY_1);
    private static final String ADDRESS = DSN.replaceFirst(".*@", "");

    @TempDir
    Path home;

    private SetupSession session;

    @BeforeEach
    void begin() throws IOException {
        session = new SetupSession(home);
    }

    @Test
    void aWorkingConnectionIsSavedForItsOwnerAndKeptOutOfTheEntry() throws Exception {
        session.answering(ADDRESS, USER, Login.PASSWORD).write();

        try (ToolCaller server = new ToolCaller(session.saved())) {
            assertThat(server.call("run_query", Map.of("sql", "SELECT currentUser()"))
                            .text())
                    .contains(USER);
        }
        assertThat(Files.getPosixFilePermissions(session.configFile()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(session.hostFile())
                .content()
                .contains("mcp-clickhousex.jar")
                .doesNotContain(Login.PASSWORD, ADDRESS);
        assertThat(session.screen())
                .contains("connected to ClickHouse 2")
                .doesNotContain(Login.PASSWORD, "no connection");
    }

    @Test
    void printingTheEntryAlsoAsks() throws Exception {
        assertThat(session.answering(ADDRESS, USER, Login.PASSWORD).snippet()).doesNotContain(Login.PASSWORD);
        assertThat(session.saved().profile(null).dsn().password()).isEqualTo(Login.PASSWORD);
        assertThat(session.hostFile()).doesNotExist();
    }

    @Test
    void afterAWrongPasswordOnlyThatIsTypedAgain() throws Exception {
        session.answering(
                        TestClickHouse.withOption(ADDRESS, "max_threads", "1").replace("/default", "/system"),
                        USER,
                        "not-this@one",
                        "",
                        "",
                        Login.PASSWORD)
                .write();

        assertThat(session.screen())
                .contains("rejected the login. Check the user and the password.")
                .doesNotContain("not-this", Login.PASSWORD);
        Dsn saved = session.saved().profile(null).dsn();
        assertThat(saved.user()).isEqualTo(USER);
        assertThat(saved.database()).contains("system");
        assertThat(saved.settings()).containsEntry("max_threads", "1");
    }

    @Test
    void aPastedDsnIsTakenWholeAndNotRepeated() throws Exception {
        session.answering(DSN.replace(Login.PASSWORD, "not-this"), DSN).write();

        assertThat(session.screen())
                .containsOnlyOnce("not-this")
                .containsOnlyOnce(Login.PASSWORD)
                .doesNotContain("Password");
        assertThat(session.saved().profile(null).get(ProfileSettings.DSN)).contains(DSN);
    }

    @Test
    void tlsOnAPlainPortIsNamed() {
        assertGivesUp("does not speak TLS. Use http://", "https://" + ADDRESS, USER, Login.PASSWORD);
    }

    @Test
    void anUntrustedCertificateIsNamedAndItsMendWorks(@TempDir Path folder) throws Exception {
        PrivateCa ca = PrivateCa.create(folder);
        try (RecordingProxy tls = new RecordingProxy(DSN, ca.listen("loopback", false))) {
            String address = tls.dsn().replaceFirst(".*@", "https://");
            String mended = TestClickHouse.withOption(
                    address, "ca_cert", ca.file("ca.crt").toString());
            session.answering(address, USER, Login.PASSWORD, mended, USER, Login.PASSWORD)
                    .write();
        }
        assertThat(session.screen()).containsSubsequence("not trusted", "?ca_cert=", "connected to ClickHouse");
    }

    @Test
    void aMissingDatabaseIsNamed() {
        assertGivesUp("absent_database", ADDRESS.replace("/default", "/absent_database"), USER, Login.PASSWORD);
    }

    @Test
    void theNativePortIsNamed() throws IOException {
        try (RecordingProxy port = new RecordingProxy(DSN)) {
            port.always((request, link) -> {
                link.send("HTTP/1.0 400 Bad Request\r\n\r\nPort 9000 is for clickhouse-client program\r\n");
                link.drop();
            });
            assertGivesUp("native port. Use the HTTP port: 8123", "127.0.0.1:" + port.port(), USER, Login.PASSWORD);
        }
    }

    @Test
    void aClosedPortIsNamed() throws IOException {
        // Bound but not listening, so that the port stays ours.
        try (Socket held = new Socket()) {
            held.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertGivesUp("refused the connection", "127.0.0.1:" + held.getLocalPort(), USER, Login.PASSWORD);
        }
    }

    @Test
    void aPasswordThatJavaCouldNotDecodeIsNotSent() {
        assertGivesUp("LC_ALL=C.UTF-8", ADDRESS, USER, "p\uFFFD\uFFFDss");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void theInputMayEndAtAnyQuestion(int answered) {
        assertGivesUp("Address [http://localhost:8123]: ", Arrays.copyOf(new String[] {ADDRESS, USER}, answered));
    }

    @Test
    void theThirdFailureEndsTheRun() {
        assertThatThrownBy(session.answering("a b", "ftp://a", "a:port", DSN)::write)
                .hasMessageStartingWith("No connection worked in 3 attempts. Nothing was changed.");
        assertThat(home.toFile().list()).containsExactly(".cache");
    }

    @Test
    void aPasswordFileIsUsedInPlaceOfTheQuestion() throws Exception {
        Files.writeString(home.resolve("secret"), Login.PASSWORD);
        session.namedFile = Optional.of(Files.writeString(
                home.resolve("own.json"), "{\"profiles\": {\"default\": {\"password_file\": \"~/secret\"}}}"));
        session.answering(ADDRESS, USER).write();

        assertThat(session.configFile())
                .content()
                .contains(USER + "@" + ADDRESS)
                .doesNotContain(Login.PASSWORD);
    }

    @Test
    void aFileThatCannotTakeTheConnectionIsRefusedBeforeAnyQuestion() throws IOException {
        SetupSession.write(session.configFile(), "{\"server\": 5}");
        assertThatThrownBy(session.answering()::write)
                .hasMessageContainingAll("cannot be saved", "\"server\" is not an object");
        assertThat(session.screen()).isEmpty();
    }

    @Test
    void aConfiguredConnectionIsTriedAndNotAskedFor() throws Exception {
        session.variables = Map.of(
                "MCP_CLICKHOUSE_PROFILES_GOOD_DSN",
                DSN,
                "MCP_CLICKHOUSE_PROFILES_BAD_DSN",
                DSN.replace(Login.PASSWORD, "not-this"));
        session.answering().write();

        assertThat(session.screen())
                .contains("Profile 'good' connected", "does not work yet. Profile 'bad'", "rejected the login")
                .doesNotContain("not-this", Login.PASSWORD, "'default'");
        assertThat(session.hostFile()).exists();
        assertThat(session.configFile()).doesNotExist();
    }

    @Test
    void aVariableIsNoConnectionForAHostThatCannotPassItOn() throws Exception {
        session.host = KnownHost.CLAUDE_DESKTOP;
        session.variables = Map.of("MCP_CLICKHOUSE_DSN", DSN);
        session.answering(ADDRESS, USER, Login.PASSWORD).write();
        assertThat(session.saved().profile(null).dsn().user()).isEqualTo(USER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "env": {"MCP_CLICKHOUSE_DSN": "http://a"}                    | false
            "env": {"MCP_CLICKHOUSE_PROFILES_A_DSN": "${input:dsn}"}     | false
            "envFile": "/a.env"                                          | false
            "args": ["-jar", "/mcp-clickhousex.jar", "--config=/a.json"] | false
            "env": {"MCP_CLICKHOUSE_DSN": "${env:MCP_CLICKHOUSE_DSN}"}   | true
            "args": ["-jar", "/another.jar", "--config", "/a.json"]      | true
            """)
    void anEntryThatHasItsOwnConnectionIsRenewedWithoutQuestions(String earlier, boolean asks) throws Exception {
        SetupSession.write(session.hostFile(), "{\"mcpServers\": {\"clickhouse\": {" + earlier + "}}}");
        session.answering(DSN).write();
        assertThat(Files.exists(session.configFile())).isEqualTo(asks);
        assertThat(session.screen()).doesNotContain("Warning: no connection");
    }

    @Test
    void withoutATerminalTheEntryIsWrittenAndTheGapIsNamed() throws Exception {
        session.hasTerminal = false;
        session.answering().write();
        assertThat(session.screen())
                .contains(
                        "no connection is configured",
                        "no terminal",
                        session.configFile().toString());
        assertThat(session.hostFile()).exists();
    }

    @Test
    void aPrintedEntryHoldsNoValueOfAVariableAndTriesNothing() throws Exception {
        try (RecordingProxy server = new RecordingProxy(DSN)) {
            session.host = KnownHost.OPENCODE;
            session.variables = Map.of("MCP_CLICKHOUSE_DSN", server.dsn());
            assertThat(session.answering().snippet() + session.screen())
                    .contains("{env:MCP_CLICKHOUSE_DSN}")
                    .doesNotContain(Login.PASSWORD, "127.0.0.1");
            assertThat(server.connections()).isZero();
        }
        assertThat(home.toFile().list()).containsExactly(".cache");
    }

    @Test
    void noConnectNeitherAsksNorTries() throws Exception {
        session.mayConnect = false;
        session.answering().write();
        try (RecordingProxy server = new RecordingProxy(DSN)) {
            session.variables = Map.of("MCP_CLICKHOUSE_DSN", server.dsn());
            session.answering().write();
            assertThat(server.connections()).isZero();
        }
        assertThat(session.screen()).doesNotContain("Address");
    }

    private void assertGivesUp(String cause, String... answers) {
        assertThatThrownBy(session.answering(answers)::write).hasMessageStartingWith("The input ended");
        assertThat(session.screen().replaceAll("(?m)(?<=]: ).*|^User at.*", ""))
                .contains(cause)
                .doesNotContain(Login.PASSWORD);
        assertThat(home.toFile().list()).containsExactly(".cache");
    }
}
