package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.input.Environment;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OfficialInstructionsTest {
    @Test
    void instructionsPointToTheAgentsTableAndNameNoStandardTool() {
        assertThat(instructions("true")).contains("AGENTS.ROOT").doesNotContain("describe_schema");
    }

    @Test
    void thereAreNoInstructionsWithoutClickHouse() {
        assertThat(instructions("false")).isEmpty();
    }

    private static String instructions(String enabled) {
        Map<String, String> variables = Map.of(
                "CLICKHOUSE_ENABLED",
                enabled,
                "CLICKHOUSE_HOST",
                "db.test",
                "CLICKHOUSE_USER",
                "u",
                "CLICKHOUSE_PASSWORD",
                "");
        OfficialMode official = new OfficialMode(new Environment(variables, Map.of()), Optional.empty());
        try (Gateways gateways = new Gateways(official.config())) {
            return official.toolbox(gateways).instructions();
        }
    }
}
