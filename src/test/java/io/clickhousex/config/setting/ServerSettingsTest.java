package io.clickhousex.config.setting;

import static io.clickhousex.config.setting.ServerSettings.TOOLSETS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerSettingsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"\"schema,export\"", "\" Export , SCHEMA, \"", "[\"schema\", \"export\",]"})
    void readsAListAsPeopleWriteIt(String list) throws IOException {
        Config config = ConfigLoader.load(home, "{\"Server\": {\"Toolsets\": " + list + "}}");
        assertThat(config.get(TOOLSETS)).containsExactly(Toolset.SCHEMA, Toolset.EXPORT);
        assertThat(config.warnings()).isEmpty();
    }

    @Test
    void theSnapshotFolderCanBeMoved() throws IOException {
        byte[] file = "{}".getBytes(UTF_8);
        assertThat(ConfigLoader.load(home, file, Map.of()).snapshotDir())
                .isEqualTo(home.resolve(".cache/mcp-clickhousex/snapshots"));
        assertThat(ConfigLoader.load(home, file, Map.of("MCP_CLICKHOUSE_SNAPSHOT_DIR", "~/shared"))
                        .snapshotDir())
                .isEqualTo(home.resolve("shared"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"credential", "credentails"})
    void aMisspeltCredentialsFieldStopsARemoteServer(String key) throws IOException {
        assertThat(ConfigLoader.load(home, "{\"profiles\": {\"p\": {\"" + key + "\": \"caller\"}}}")
                        .httpFaults())
                .hasSize(1);
        for (String prefix : List.of("MCP_CLICKHOUSE_", "MCP_CLICKHOUSE_PROFILES_P_")) {
            assertThat(ConfigLoader.load(home, "{}".getBytes(UTF_8), Map.of(prefix + key, "caller"))
                            .httpFaults())
                    .hasSize(1);
        }
    }

    @Test
    void aVariableWinsOverTheFile() throws IOException {
        byte[] file = "{\"server\": {\"toolsets\": []}}".getBytes(UTF_8);
        assertThat(ConfigLoader.load(home, file, Map.of()).get(TOOLSETS)).isEmpty();
        assertThat(ConfigLoader.load(home, file, Map.of("MCP_CLICKHOUSE_TOOLSETS", "all"))
                        .get(TOOLSETS))
                .containsExactly(Toolset.values());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"schema,stats\"", "[[\"schema\"]]", "{\"schema\": true}"})
    void warnsOfAListThatItCannotRead(String list) throws IOException {
        Config config = ConfigLoader.load(home, "{\"server\": {\"toolsets\": " + list + "}}");
        assertThat(config.get(TOOLSETS)).isEmpty();
        assertThat(config.warnings())
                .singleElement()
                .asString()
                .contains("schema, status, export, context, analysis, chart or all");
    }

    @Test
    void saysWhereAMisplacedKeyBelongs() throws IOException {
        Config config = ConfigLoader.load(
                home, "{\"server\": {\"allow_write\": true}, \"profiles\": {\"default\": {\"toolsets\": \"all\"}}}");
        assertThat(config.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).endsWith("It belongs in a profile."),
                        second -> assertThat(second).endsWith("It belongs in the \"server\" object."));
    }

    @Test
    void namesTheNearestVariable() {
        assertThat(ConfigLoader.load(home, Map.of("MCP_CLICKHOUSE_TOOLSET", "all"))
                        .warnings())
                .singleElement()
                .asString()
                .endsWith("The nearest is MCP_CLICKHOUSE_TOOLSETS.");
    }
}
