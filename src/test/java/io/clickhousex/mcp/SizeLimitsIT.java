package io.clickhousex.mcp;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SizeLimitsIT {
    private static final int MEBIBYTE = 1 << 20;

    private static RawHost host;

    @BeforeAll
    static void start() {
        String roomy = TestClickHouse.withOption(TestClickHouse.shared().dsn(), "max_query_size", "2000000");
        host = RawHost.start(JarLaunches.admin()
                .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                .env("MCP_CLICKHOUSE_PROFILES_ROOMY_DSN", roomy));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void aReadMayHaveOneMebibyte() {
        assertThat(text("run_query", Map.of("sql", read(MEBIBYTE), "profile", "roomy")))
                .contains("\"row_count\":1");
        assertThat(text("run_query", Map.of("sql", read(MEBIBYTE + 1), "profile", "roomy")))
                .contains("limit of 1 MiB");
    }

    @Test
    void theLoginsLowerLimitIsNamed() {
        assertThat(text("run_query", Map.of("sql", read(300_000)))).contains("max_query_size of 262144 bytes");
    }

    @Test
    void clickHousesLimitOnAParameterIsNamed() {
        Map<String, ?> parameters = Map.of("s", "x".repeat(200_000));
        assertThat(text("run_query", Map.of("sql", "SELECT length({s:String})", "parameters", parameters)))
                .contains("Parameter 's'", "http_max_field_value_size");
    }

    @ParameterizedTest
    @EnumSource
    void aWriteMayHaveEightMebibytes(Generation generation) {
        String rows = "INSERT INTO FUNCTION null('n UInt32, s String') VALUES " + "(123456,'abcd'),".repeat(524_000);
        String sql = StringUtils.rightPad(rows + "(1,'", 8 * MEBIBYTE - 2, 'x') + "')";
        assertThat(RawHost.text(host.call(generation, "run_command", Map.of("sql", sql))))
                .contains("\"written_rows\":524001");
        assertThat(RawHost.text(host.call(generation, "run_command", Map.of("sql", " " + sql))))
                .contains("limit of 8 MiB");
    }

    private static String read(int bytes) {
        return StringUtils.rightPad("SELECT length('", bytes - 7, 'x') + "') AS n";
    }

    private static String text(String tool, Map<String, ?> arguments) {
        return RawHost.text(host.call(CLASSIC, tool, arguments));
    }
}
