package io.clickhousex.results.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The setting {@code compatibility} stands in for an older server. */
@Embedded
class ParquetTypesTest {
    private static final String TYPED = """
            SELECT toUInt16(7) AS n, [toDate('2025-01-02')] AS days, toDate('2025-01-02') AS day,
                   toDateTime('2025-01-02 03:04:05', 'UTC') AS at, CAST('b', 'Enum(\\'b\\' = 5)') AS kind""";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"23.8", "24.8", "25.3"})
    void typesAreKeptWhenTheLoginMayChangeSettings(String version) {
        ToolCaller.Result result =
                export(TestClickHouse.withOption(TestClickHouse.shared().dsn(), "compatibility", version), TYPED);

        assertThat(content(result)).isEqualTo("7\t['2025-01-02']\t2025-01-02\t2025-01-02 03:04:05.000\tb\n");
        assertThat(result.lines("notes")).isEmpty();
    }

    @Test
    void aLoginThatMayNotChangeSettingsGetsANoteForEachType() {
        ToolCaller.Result result = export(locked(), TYPED + " -- the end");

        assertThat(content(result)).isEqualTo("7\t[20090]\t20090\t1735787045\t5\n");
        assertThat(result.lines("notes"))
                .containsExactly(
                        "The file holds days, day as days since 1970; select toDate32(x) instead.",
                        "The file holds at as seconds since 1970; select toDateTime64(x, 3) instead.",
                        "The file holds kind as enum numbers; select toString(x) instead.");
    }

    @Test
    void theMendsWorkAndRealNumbersGetNoNote() {
        ToolCaller.Result result = export(
                locked(),
                "SELECT n, toUInt32(n), toDate32(day), toDateTime64(at, 3), toString(kind) FROM (" + TYPED + ");");

        assertThat(content(result)).isEqualTo("7\t7\t2025-01-02\t2025-01-02 03:04:05.000\tb\n");
        assertThat(result.lines("notes")).isEmpty();
    }

    private static String locked() {
        return TestClickHouse.shared().dsn(Login.READONLY_1_AS_24_8);
    }

    private ToolCaller.Result export(String dsn, String sql) {
        try (ToolCaller caller = new ToolCaller(dsn, Map.of("export_dir", folder.toString()))) {
            return caller.call("export_query", Map.of("sql", sql, "file", "a.parquet"));
        }
    }

    private static String content(ToolCaller.Result result) {
        return TestClickHouse.shared().query("SELECT * FROM file('" + result.field("path") + "')");
    }
}
