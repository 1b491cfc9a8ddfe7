package io.clickhousex.config;

import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.testing.GeneratedDocs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ConfigurationDocTest {
    @Test
    void theTableOfFieldsMatchesTheSettings() throws IOException {
        GeneratedDocs.check(
                Path.of("docs/reference/configuration.md"),
                "fields",
                GeneratedDocs.table(
                        List.of("Field", "Default", "Ceiling", "Meaning"),
                        ProfileSettings.ALL.stream()
                                .map(ConfigurationDocTest::row)
                                .toList()));
    }

    @Test
    void theTableOfServerSettingsMatchesTheCode() throws IOException {
        GeneratedDocs.check(
                Path.of("docs/reference/configuration.md"),
                "server",
                GeneratedDocs.table(
                        List.of("Key", "Default", "Ceiling", "Meaning"),
                        ServerSettings.ALL.stream()
                                .map(ConfigurationDocTest::row)
                                .toList()));
    }

    private static List<String> row(Setting<?> setting) {
        OptionalLong ceiling = setting.type().ceiling();
        return List.of(
                "`" + setting.key() + "`",
                setting.equals(ProfileSettings.DSN)
                        ? "see [DSN](#dsn)"
                        : shown(setting.type().defaultValue()),
                ceiling.isPresent() ? shown(ceiling.getAsLong()) : "",
                setting.help());
    }

    private static String shown(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.map(ConfigurationDocTest::shown).orElse("none");
        }
        if (value instanceof Collection<?> items && items.isEmpty()) {
            return "none";
        }
        return value instanceof Number
                ? value.toString()
                : "`" + value.toString().toLowerCase(Locale.ROOT) + "`";
    }
}
