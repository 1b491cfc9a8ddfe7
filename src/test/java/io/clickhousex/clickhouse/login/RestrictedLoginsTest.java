package io.clickhousex.clickhouse.login;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.core.CallContext;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@OwnLogins
@Timeout(60)
class RestrictedLoginsTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();

    @BeforeAll
    static void createTable() {
        SERVER.execute(
                "CREATE OR REPLACE TABLE logins_rows ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(1000000)");
    }

    @AfterAll
    static void dropTable() {
        SERVER.execute("DROP TABLE logins_rows");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "OFFSET_2")
    void readsWorkAndTheCapHolds(Login login) {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(login))) {
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
            assertThat(caller.read("SELECT * FROM numbers(10)", 10))
                    .extracting(ReadOutcome::rows, ReadOutcome::truncated)
                    .containsExactly(10L, false);
            assertThat(caller.read("SELECT * FROM numbers(11)", 10))
                    .extracting(ReadOutcome::rows, ReadOutcome::truncated)
                    .containsExactly(10L, true);
        }
    }

    @Test
    void theQueryCacheIsBypassed() {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(Login.QUERY_CACHE))) {
            assertThat(caller.text("SELECT count() > 0 FROM system.tables WHERE now() > 0"))
                    .isEqualTo("1");
        }
    }

    @Test
    void aLowerLimitOfTheLoginIsAnError() {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(Login.CONSTRAINED))) {
            assertThat(caller.read("SELECT * FROM numbers(50)", 500).truncated())
                    .isFalse();
            assertThat(caller.error("SELECT * FROM numbers(51)")).contains("login's own limit");
            assertThat(caller.text("SELECT getSetting('max_execution_time')")).isEqualTo("10");
        }
    }

    @Test
    void aResultThatTheLoginCutsIsMarked() {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(Login.CONSTRAINED_BREAK))) {
            assertThat(caller.read("SELECT * FROM numbers(49)", 500).truncated())
                    .isFalse();
            ReadOutcome cut = caller.read("SELECT * FROM logins_rows", 500_000);
            assertThat(cut.truncated()).isTrue();
            assertThat(cut.notes()).containsExactly("The login is limited to 50 rows a result.");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            READ_BREAK       | SELECT sum(n) FROM logins_rows               | max_rows_to_read
            READ_BREAK       | SELECT n FROM logins_rows                    | max_rows_to_read
            READ_BREAK       | SELECT sum(number) FROM numbers(1000000)     | max_rows_to_read
            READ_BREAK       | SELECT (SELECT sum(n) FROM logins_rows)      | max_rows_to_read
            READ_BREAK       | SELECT 999999 IN (SELECT n FROM logins_rows) | max_rows_to_read
            CHANGEABLE_BREAK | SELECT sum(n) FROM logins_rows               | max_rows_to_read
            BYTES_BREAK      | SELECT n FROM logins_rows                    | max_result_bytes
            TIME_BREAK       | SELECT sum(sleep(0.05)) FROM system.numbers  | max_execution_time
            """)
    void aLimitThatWouldCutSilentlyIsAnError(Login login, String sql, String limit) {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(login))) {
            assertThatThrownBy(() -> caller.read(sql, 2_000_000)).hasMessageContaining(limit);
            assertThat(caller.text("SELECT sum(n) FROM logins_rows WHERE n < 5"))
                    .isEqualTo("10");
        }
    }

    @Test
    void theLimitAndOffsetSettingsNeverHideRowsSilently() {
        try (GatewayCaller limited = new GatewayCaller(SERVER.dsn(Login.LIMIT_20));
                GatewayCaller offset = new GatewayCaller(SERVER.dsn(Login.OFFSET_2))) {
            assertThat(limited.read("SELECT * FROM numbers(100)", 500))
                    .extracting(ReadOutcome::rows, ReadOutcome::truncated)
                    .containsExactly(20L, true);
            assertThat(offset.error("SELECT * FROM numbers(100)")).contains("'prod'", "offset setting");
        }
    }

    @Test
    void aLimitThatLeavesNoTraceIsNoted() {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(Login.GROUP_BY_ANY))) {
            assertThat(caller.read("SELECT n FROM logins_rows GROUP BY n", 10).notes())
                    .anyMatch(note -> note.contains("max_rows_to_group_by=10"));
        }
    }

    @Test
    void aDsnSettingThatTheLoginMayNotChangeIsNoted() {
        try (GatewayCaller caller =
                new GatewayCaller(withOption(SERVER.dsn(Login.READONLY_1), "max_block_size", "7"))) {
            assertThat(caller.read("SELECT 1", 1).notes())
                    .singleElement()
                    .asString()
                    .isEqualTo("The setting max_block_size was not applied: the login may not change it.");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"READONLY_1", "READONLY_2"})
    void aReadOnlyLoginCannotWrite(Login login) {
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(login))) {
            assertThatThrownBy(() -> caller.write("TRUNCATE TABLE logins_rows")).hasMessageContaining("may only read");
        }
    }

    @Test
    void theLoginsSettingsAreFetchedOnce() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(SERVER.dsn(Login.READONLY_1));
                GatewayCaller caller = new GatewayCaller(relay.dsn())) {
            caller.gateway().warmUp();
            assertThat(Stream.generate(() -> caller.start("SELECT 1", CallContext.detached()))
                            .limit(8)
                            .toList())
                    .allMatch(call -> call.join().equals("1"));
            assertThat(relay.requests("system.settings")).hasSize(1);
            assertThat(relay.requests("")).allMatch(request -> request.contains("query_id=mcp-clickhousex-"));
        }
    }

    @Test
    void aNewPasswordInTheFileIsUsed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), "outdated");
        try (GatewayCaller caller = new GatewayCaller(SERVER.dsn(Login.READONLY_1), "password_file", file.toString())) {
            assertThat(caller.error("SELECT 1"))
                    .contains("'prod'", "rejected the login", "password")
                    .doesNotContain("outdated");
            Files.writeString(file, Login.PASSWORD);
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
        }
    }
}
