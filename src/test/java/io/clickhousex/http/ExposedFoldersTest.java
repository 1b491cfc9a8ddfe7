package io.clickhousex.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import io.clickhousex.config.setting.ServerSettings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExposedFoldersTest {
    @Test
    void warnsOfAnEmbeddedProfileThatWrites(@TempDir Path home) {
        Config config = ConfigLoader.load(
                home,
                Map.of(
                        "MCP_CLICKHOUSE_PROFILES_LOCAL_DSN",
                        "chdb://",
                        "MCP_CLICKHOUSE_PROFILES_LOCAL_ALLOW_WRITE",
                        "true",
                        "MCP_CLICKHOUSE_PROFILES_READER_DSN",
                        "chdb://?files=~/"));
        assertThat(ExposedFolders.warnings(config))
                .singleElement()
                .asString()
                .contains("'local'")
                .doesNotContain("not served");
        assertThat(ExposedFolders.warnings(config.with(ServerSettings.HTTP_OAUTH_ISSUER, "https://id.example.com")))
                .singleElement()
                .asString()
                .contains("not served");
    }
}
