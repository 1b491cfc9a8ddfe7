package io.clickhousex.clickhouse.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.OldServerProxy;
import io.clickhousex.testing.network.OldServerProxy.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers before 25.11 have no tag that tells their error from a row. A proxy imitates them. */
@ParameterizedClass
@EnumSource(Release.class)
class OldServerErrorsTest {
    private static final String STORED =
            "Code: 60. DB::Exception: Unknown table x. (UNKNOWN_TABLE) (version 24.8.14.39 (official build))";
    private static final String LATE = "toIPv4(if(number < 400000, '1.2.3.4', 'bad\\tname\\nhere'))";

    @Parameter
    private Release release;

    @TempDir
    private Path folder;

    private OldServerProxy proxy;
    private ToolCaller tools;

    @BeforeEach
    void start() {
        proxy = new OldServerProxy(TestClickHouse.shared().dsn(), release);
        tools = new ToolCaller(proxy.dsn(), Map.of("export_dir", folder.toString()));
    }

    @AfterEach
    void stop() {
        tools.close();
        proxy.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'%s' AS e", "1 AS n, '%s' AS e", "'%s' AS e, 1 AS n", "'It said: %s' AS e"})
    void anErrorMessageStoredInATableIsReadAsARow(String columns) {
        var result = tools.call("run_query", Map.of("sql", "SELECT " + columns.formatted(STORED) + " FROM numbers(2)"));

        assertThat(result.field("row_count")).isEqualTo("2");
        assertThat(result.field("data").lines())
                .hasSize(3)
                .filteredOn(line -> line.contains(STORED))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"csv,5001", "tsv,5001", "jsonl,5000"})
    void anExportOfStoredMessagesHoldsEachOnce(String format, int lines) throws IOException {
        tools.call(
                "export_query",
                Map.of("sql", "SELECT '" + STORED + "' AS e FROM numbers(5000)", "file", "log." + format));

        assertThat(Files.readAllLines(folder.resolve("log." + format))).hasSize(lines);
    }

    @Test
    void aWorkbookOfStoredMessagesHoldsEachOnce() throws IOException {
        tools.call(
                "export_query", Map.of("sql", "SELECT '" + STORED + "' AS e FROM numbers(2000)", "file", "log.xlsx"));

        try (ReadableWorkbook book =
                new ReadableWorkbook(folder.resolve("log.xlsx").toFile())) {
            assertThat(book.getFirstSheet().read()).hasSize(2_001);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "%s|csv",
                "number, %s|tsv",
                "toString(%s)|csv",
                "number, toString(%s)|csv",
                "[%s]|jsonl",
                "number, %s, randomString(40)|parquet"
            })
    void aLateErrorWithTabsAndLineFeedsFailsTheExport(String columns, String format) {
        String sql = "SELECT " + columns.formatted(LATE) + " FROM numbers(500000)";

        assertThat(tools.error("export_query", Map.of("sql", sql, "file", "late." + format)))
                .contains("Cannot parse IPv4 bad")
                .doesNotContain("__exception__");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anErrorThatCannotBeARowIsNotRunAgain() {
        String sql = "SELECT " + LATE + " FROM numbers(500000)";
        tools.error("export_query", Map.of("sql", sql, "file", "late.csv"));

        assertThat(proxy.timesSent(sql)).isOne();
    }
}
