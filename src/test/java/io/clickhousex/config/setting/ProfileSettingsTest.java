package io.clickhousex.config.setting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileSettingsTest {
    /** Keys and defaults are public, so they are spelt out here and not derived. */
    record Field(String key, Object unset, String text, Object value) {
        static Field cap(String key, int unset, int ceiling) {
            return new Field(key, unset, String.valueOf(ceiling), ceiling);
        }

        static Field optional(String key, String text, Object value) {
            return new Field(key, Optional.empty(), text, Optional.of(value));
        }

        Setting<?> setting() {
            return Setting.find(ProfileSettings.ALL, key).orElseThrow();
        }

        String variable(String prefix) {
            return prefix + key.toUpperCase(Locale.ROOT);
        }
    }

    static final List<Field> FIELDS = List.of(
            Field.optional("dsn", "http://db.test", "http://db.test"),
            Field.optional("description", "Café 表", "Café 表"),
            Field.cap("query_max_rows", 500, 1_000),
            Field.cap("query_command_timeout_seconds", 30, 300),
            Field.cap("snapshot_max_rows", 10_000, 50_000),
            Field.cap("snapshot_command_timeout_seconds", 120, 300),
            new Field("allow_write", false, "true", true),
            Field.cap("write_command_timeout_seconds", 60, 600),
            Field.cap("query_max_chars", 40_000, 1_000_000),
            Field.optional("password_file", "secrets/reader", Path.of("secrets/reader")),
            Field.optional("export_dir", "out/files", Path.of("out/files")),
            new Field("export_max_bytes", 1L << 30, "5000000000", 5_000_000_000L),
            Field.optional("export_keep_days", "30", 30L),
            new Field("share_with", List.of(), "default", List.of("default")),
            new Field("input_max_bytes", 256L << 20, "1000", 1000L),
            Field.cap("max_concurrent_queries", 32, 1_000),
            Field.optional("max_scan_rows", "5000000000", 5_000_000_000L),
            new Field("checks", CheckMode.MEASURE, "schema", CheckMode.SCHEMA),
            Field.cap("probe_seconds", 1, 60),
            Field.optional("cluster", "shards", "shards"),
            Field.cap("wake_timeout_seconds", 120, 600),
            new Field("query_settings", true, "false", false),
            Field.optional("context", "team/context", Path.of("team/context")),
            new Field("view_tools", List.of(), "reports.*", List.of("reports.*")),
            new Field("free_sql", true, "false", false),
            new Field("credentials", LoginMode.DSN, "caller", LoginMode.CALLER),
            Field.optional("role_map", "sales=reader", new RoleMap(Map.of("sales", List.of("reader")))),
            new Field("destructive", DestructiveMode.ALLOW, "confirm", DestructiveMode.CONFIRM));

    static final List<Field> CAPS =
            FIELDS.stream().filter(field -> field.unset() instanceof Integer).toList();

    @TempDir
    Path home;

    @Test
    void everySettingHasARowInFields() {
        assertThat(FIELDS.stream().map(Field::key))
                .containsExactlyInAnyOrderElementsOf(
                        ProfileSettings.ALL.stream().map(Setting::key).toList());
    }

    @Test
    void everyDeclaredSettingIsListed() throws IllegalAccessException {
        for (var constant : ProfileSettings.class.getFields()) {
            if (constant.get(null) instanceof Setting<?> setting) {
                assertThat(ProfileSettings.ALL).contains(setting);
            }
        }
    }

    @ParameterizedTest
    @FieldSource("FIELDS")
    void anEmptyVariableLeavesTheDefault(Field field) {
        assertTakes(load(field, ""), field, field.unset());
        assertTakes(load(field, " \t"), field, field.unset());
    }

    @ParameterizedTest
    @FieldSource("FIELDS")
    void everySourceSetsAFieldAndTrimsItsValue(Field field) throws IOException {
        String padded = " " + field.text() + " ";
        String json = "{\"profiles\": {\"default\": {\"" + field.key() + "\": \"" + padded + "\"}}}";

        assertTakes(load(field, padded), field, field.value());
        assertTakes(
                ConfigLoader.load(home, Map.of(field.variable("MCP_CLICKHOUSE_PROFILES_DEFAULT_"), padded)),
                field,
                field.value());
        assertTakes(ConfigLoader.load(home, json.getBytes(UTF_8), Map.of()), field, field.value());
    }

    @ParameterizedTest
    @FieldSource("CAPS")
    void aNumberAboveTheCeilingIsClamped(Field field) {
        for (String text : List.of(String.valueOf((int) field.value() + 1), "4294967297", "9".repeat(30))) {
            assertWarns(load(field, text), field, field.value(), "above its ceiling; using " + field.value());
        }
    }

    @ParameterizedTest
    @FieldSource("CAPS")
    void anythingButAPositiveIntegerTakesTheDefault(Field field) {
        for (String text : List.of("1", "+1", "01", "1.0")) {
            assertTakes(load(field, text), field, 1);
        }
        for (String text : List.of("0", "00", "-1", "1.5", "1,000", "1.000", "1e2", "30s", "0x10", "true")) {
            assertWarns(load(field, text), field, field.unset(), "not a positive integer; using " + field.unset());
        }
    }

    @ParameterizedTest
    @CsvSource({"1MiB, 1048576", "64 mb, 67108864", "0.5G, 536870912", "+2000, 2000"})
    void aSizeMayHaveAUnit(String text, long bytes) {
        for (Field size : List.of(field("input_max_bytes"), field("export_max_bytes"))) {
            assertTakes(load(size, text), size, bytes);
        }
    }

    @Test
    void aSizeThatIsTooLargeOrNoneIsWarnedOf() {
        Field size = field("input_max_bytes");
        assertWarns(load(size, "2 GiB"), size, 1L << 30, "above its ceiling");
        for (String text : List.of("0", "0M", "-1", "1.000", "big")) {
            assertWarns(load(size, text), size, size.unset(), "is not a size");
        }
    }

    @ParameterizedTest
    @CsvSource({"TRUE,true", "1,true", "Yes,true", "oN,true", "False,false", "0,false", "NO,false", "off,false"})
    void booleansHaveFourSpellings(String text, boolean expected) {
        assertTakes(load(field("allow_write"), text), field("allow_write"), expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"y", "2", "enabled", "tru", "\"true\""})
    void anUnknownBooleanLeavesWritesOff(String text) {
        assertWarns(load(field("allow_write"), text), field("allow_write"), false, "using false");
    }

    @ParameterizedTest
    @CsvSource({"allow,ALLOW", "Confirm,CONFIRM", "REFUSE,REFUSE"})
    void destructiveIsReadInAnyCase(String text, DestructiveMode expected) {
        assertTakes(load(field("destructive"), text), field("destructive"), expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"alow", "ask", "true", "false"})
    void anUnknownDestructiveValueMeansRefuse(String text) {
        assertWarns(load(field("destructive"), text), field("destructive"), DestructiveMode.REFUSE, "using refuse");
    }

    private static Field field(String key) {
        return FIELDS.stream()
                .filter(field -> field.key().equals(key))
                .findAny()
                .orElseThrow();
    }

    private Config load(Field field, String text) {
        return ConfigLoader.load(home, Map.of(field.variable("MCP_CLICKHOUSE_"), text));
    }

    private static void assertTakes(Config config, Field field, Object value) {
        assertThat((Object) config.profile(null).get(field.setting())).isEqualTo(value);
        assertThat(config.warnings()).isEmpty();
    }

    private static void assertWarns(Config config, Field field, Object value, String cause) {
        assertThat((Object) config.profile(null).get(field.setting())).isEqualTo(value);
        assertThat(config.warnings())
                .singleElement()
                .asString()
                .contains(field.variable("MCP_CLICKHOUSE_"), field.key(), cause);
    }
}
