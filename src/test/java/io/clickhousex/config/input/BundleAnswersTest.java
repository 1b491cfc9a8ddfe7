package io.clickhousex.config.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleAnswersTest {
    @ParameterizedTest
    @ValueSource(strings = {"", " ", "${user_config.dsn}"})
    void aFieldThatWasLeftEmptySetsNothing(String empty) {
        Map<String, String> form = Map.of("MCPB_DSN", empty, "MCPB_FILES", empty, "MCPB_CONTEXT", empty);
        assertThat(applied(form)).isEqualTo(form);
    }

    @Test
    void aFolderAloneIsTheDefaultProfile() {
        assertThat(applied(Map.of("MCPB_DSN", "", "MCPB_FILES", "/R&D 100%+")))
                .containsEntry("MCP_CLICKHOUSE_DSN", "chdb://?files=%2FR%26D%20100%25%2B");
    }

    @Test
    void besideADatabaseTheFolderIsASecondProfile() {
        assertThat(applied(Map.of("MCPB_DSN", "https://db", "MCPB_FILES", "data", "MCPB_CONTEXT", "/team")))
                .containsEntry("MCP_CLICKHOUSE_DSN", "https://db")
                .containsEntry("MCP_CLICKHOUSE_CONTEXT", "/team")
                .containsEntry("MCP_CLICKHOUSE_PROFILES_FILES_DSN", "chdb://?files=data");
    }

    @Test
    void aFolderDoesNotReplaceAConnectionThatWasSavedEarlier() {
        Environment form = new Environment(Map.of("MCPB_DSN", "", "MCPB_FILES", "data"));
        assertThat(BundleAnswers.apply(form, given -> true).variables())
                .doesNotContainKey("MCP_CLICKHOUSE_DSN")
                .containsEntry("MCP_CLICKHOUSE_PROFILES_FILES_DSN", "chdb://?files=data");
    }

    private static Map<String, String> applied(Map<String, String> variables) {
        return BundleAnswers.apply(new Environment(variables), given -> false).variables();
    }
}
