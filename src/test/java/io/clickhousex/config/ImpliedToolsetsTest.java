package io.clickhousex.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.setting.Toolset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImpliedToolsetsTest {
    @ParameterizedTest
    @CsvSource({"chdb://?files=., true", "chdb://, false", "chdb://?nonsense=1, false", "http://db.invalid, false"})
    void aProfileWithFilesTurnsOnTheSchemaTools(String dsn, boolean implied) {
        assertThat(Config.of(List.of(Profile.of("other", Map.of("dsn", dsn)))).toolsets())
                .isEqualTo(implied ? Set.of(Toolset.SCHEMA) : Set.of());
    }
}
