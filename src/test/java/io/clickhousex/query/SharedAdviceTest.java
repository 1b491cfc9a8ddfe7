package io.clickhousex.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query gets the same advice whichever tool runs it. */
class SharedAdviceTest {
    private ToolCaller tools;

    @BeforeEach
    void start(@TempDir Path folder) {
        tools = new ToolCaller(Warehouse.load().dsn(Login.READONLY_1), Map.of(), folder);
    }

    @AfterEach
    void stop() {
        tools.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.parquet"})
    void anExportWithoutFinalIsNoted(String file) {
        assertThat(notes("export_query", Map.of("sql", "SELECT sum(net_amt) FROM dw.orders", "file", file)))
                .contains("without FINAL");
        assertThat(notes("export_query", Map.of("sql", "SELECT sum(net_amt) FROM dw.orders FINAL", "file", "b" + file)))
                .isEmpty();
    }

    @Test
    void anExportNamesItsTimeZone() {
        assertThat(notes(
                        "export_query",
                        Map.of("sql", "SELECT max(created_at) FROM dw.orders FINAL", "file", "a.jsonl")))
                .contains("America/New_York");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run_query", "export_query"})
    void aQuotedPlaceholderIsNoted(String tool) {
        Map<String, Object> arguments = arguments(tool, "SELECT '{id:String}'");
        arguments.put("parameters", Map.of("id", "x"));
        assertThat(notes(tool, arguments)).contains("Parameter id was not used");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run_query", "export_query", "analyze_query"})
    void anUnknownColumnLeadsToTheNearest(String tool) {
        assertThat(tools.error(tool, arguments(tool, "SELECT revenue FROM dw.orders")))
                .contains("Nearest: net_amt");
    }

    private static Map<String, Object> arguments(String tool, String sql) {
        Map<String, Object> arguments = new HashMap<>(Map.of("sql", sql));
        if (tool.equals("export_query")) {
            arguments.put("file", "a.csv");
        }
        return arguments;
    }

    private String notes(String tool, Map<String, ?> arguments) {
        return tools.result(tool, arguments).path("notes").toString();
    }
}
