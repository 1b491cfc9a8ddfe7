package io.clickhousex.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.util.Map;
import java.util.function.Consumer;

/** A tool call, and what its result must be for its time to count. */
record MeasuredCall(String tool, Map<String, ?> arguments, Consumer<JsonNode> check) {
    static MeasuredCall query(String sql, int rows) {
        return new MeasuredCall("run_query", Map.of("sql", sql), result -> isWhole(result, rows));
    }

    static MeasuredCall snapshot(String sql, int rows) {
        return new MeasuredCall(
                "run_query", Map.of("sql", sql, "snapshot", true), result -> leftFile(result, rows, "snapshot_path"));
    }

    static MeasuredCall export(String sql, int rows) {
        return new MeasuredCall(
                "export_query", Map.of("sql", sql, "file", "rows.csv"), result -> leftFile(result, rows, "path"));
    }

    private static void leftFile(JsonNode result, int rows, String pathKey) {
        isWhole(result, rows);
        assertThat(new File(result.required(pathKey).asText()).delete()).isTrue();
    }

    private static void isWhole(JsonNode result, int rows) {
        assertThat(result.path("row_count").asInt()).isEqualTo(rows);
        assertThat(result.has("truncated") || result.has("notes"))
                .as(result::toString)
                .isFalse();
    }
}
