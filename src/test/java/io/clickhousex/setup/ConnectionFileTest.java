package io.clickhousex.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ProfileSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionFileTest {
    private static final String DSN = "http://reader:secret@db";

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\uFEFF",
                "{}",
                "\uFEFF// mine\r\n{\"server\": {\"toolsets\": \"all\"},}\r\n",
                "{Profiles: {'Default': {query_max_rows: 007 # few, for now\n}}}",
                "{\"profiles\": {\"other\": {\"description\": \"é\"}, /* last */}}"
            })
    void theDsnIsAddedAndEveryCharacterStays(String before) throws IOException {
        Path file = saveInto(before);

        Config config = Config.load(environment(), Optional.of(file));
        assertThat(config.profile(null).get(ProfileSettings.DSN)).contains(DSN);
        assertThat(config.warnings()).noneMatch(warning -> warning.contains("twice"));
        assertThat(Files.readString(file))
                .containsPattern("(?s)"
                        + before.chars()
                                .mapToObj(each -> Pattern.quote(Character.toString(each)))
                                .collect(joining(".*?")));
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(home.resolve("config.json.1.bak")).hasBinaryContent(before.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"\"", "null", "' '"})
    void anEmptyDsnIsFilledIn(String empty) throws IOException {
        String text = "{\"profiles\": {\"default\": {\"DSN\": %s}}}";
        assertThat(saveInto(text.formatted(empty))).hasContent(text.formatted('"' + DSN + '"'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"profiles": secret}                 | Invalid JSON at line 1
            {"dsn": "secret"}                    | no key "profiles"
            {"profiles": {"default": "secret"}}  | Its 'profiles.default' is not an object
            {"profiles": {}, "profiles": {}}     | repeats a key
            """)
    void aFileWithAFaultIsLeftAlone(String text, String cause) throws IOException {
        assertThatThrownBy(() -> saveInto(text)).hasMessageContaining(cause).hasMessageNotContaining("secret");
        assertThat(home.resolve("config.json")).hasContent(text);
    }

    private Path saveInto(String text) throws IOException {
        Path path = Files.writeString(home.resolve("config.json"), text);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-r--"));
        ConnectionFile file = new ConnectionFile(path, environment());
        file.requireEditable();
        file.save(DSN, new PrintStream(OutputStream.nullOutputStream()));
        return path;
    }

    private Environment environment() {
        return ConfigLoader.environment(home, Map.of());
    }
}
