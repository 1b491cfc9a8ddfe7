package io.clickhousex.config.dsn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedDsnTest {
    private static final Environment HOME = new Environment(Map.of("HOME", "/home/ann"));

    @ParameterizedTest
    @ValueSource(strings = {"chdb://", " CHDB:/// ", "chdb://:memory:", "chdb://?files=&network=no"})
    void theBareSchemeGivesAccessToNothing(String text) {
        assertThat(Dsn.parse(text, HOME).embedded())
                .contains(new EmbeddedDsn(
                        Optional.empty(), Optional.empty(), Optional.empty(), false, Optional.empty(), List.of()));
    }

    @Test
    void pathsAreTakenAsTypedAndOtherNamesAreSettings() {
        Dsn dsn = Dsn.parse("chdb://~/my%20db/?Files=~/a@b #1/R%26D+/&network=YES&database=d&max_threads=2", HOME);
        assertThat(dsn.embedded().orElseThrow().dataFolder()).contains(Path.of("/home/ann/my db"));
        assertThat(dsn.embedded().orElseThrow().files()).contains(Path.of("/home/ann/a@b #1/R&D+"));
        assertThat(dsn.embedded().orElseThrow().network()).isTrue();
        assertThat(dsn.database()).contains("d");
        assertThat(dsn.settings()).isEqualTo(Map.of("max_threads", "2"));
    }

    @ParameterizedTest
    @CsvSource({"2G, 2147483648", "1.5 GiB, 1610612736", "800mb, 838860800", "1000000000, 1000000000"})
    void theMemoryLimitIsReadAsASize(String typed, long bytes) {
        assertThat(Dsn.parse("chdb://?max_memory=" + typed)
                        .embedded()
                        .orElseThrow()
                        .maxMemory())
                .contains(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chdb://localhost:8123/db     | names a folder, not a host
            chdb://?max_memory=lots      | a size such as 2G
            chdb://?max_memory=0         | at least 512M
            chdb://?network=maybe        | network must be
            chdb://?files=/a&files=/b    | files twice
            chdb://?files=/a&cwd=/a      | cwd needs files=/
            chdb://?password=x           | Remove its password
            """)
    void aBrokenDsnNamesItsCause(String text, String cause) {
        assertThatThrownBy(() -> Dsn.parse(text))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aWritableProfileCannotBeConfined() {
        Profile confined = Profile.of("p", Map.of("dsn", "chdb://?files=/data", "allow_write", "true"));
        assertThatThrownBy(confined::dsn).hasMessageContaining("Turn allow_write off, or use files=/");
        assertThat(Config.of(List.of(confined)).warnings())
                .singleElement()
                .asString()
                .contains("allow_write");
        assertThat(Profile.of("open", Map.of("dsn", "chdb://?files=/", "allow_write", "true"))
                        .dsn()
                        .embedded()
                        .orElseThrow()
                        .isConfined())
                .isFalse();
    }
}
