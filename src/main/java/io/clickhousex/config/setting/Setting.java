package io.clickhousex.config.setting;

import io.clickhousex.core.MessageVocabulary;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One thing that a user can configure. The JSON key, the variables and the reference all derive from this.
 *
 * @param secret whether the value must stay out of results and logs
 */
public record Setting<T>(String key, SettingType<T> type, String help, boolean secret) {
    public static final String PREFIX = "MCP_CLICKHOUSE_";
    public static final String PROFILES_PREFIX = PREFIX + "PROFILES_";

    public Setting(String key, SettingType<T> type, String help) {
        this(key, type, help, false);
    }

    public String variable() {
        return PREFIX + key.toUpperCase(Locale.ROOT);
    }

    /** The variable by which the user knows this setting. */
    public String variable(MessageVocabulary words) {
        return words.setting(variable());
    }

    public String variable(String profile) {
        return PROFILES_PREFIX + (profile + "_" + key).toUpperCase(Locale.ROOT);
    }

    public static Optional<Setting<?>> find(List<Setting<?>> settings, String key) {
        return settings.stream()
                .filter(setting -> setting.key.equalsIgnoreCase(key.strip()))
                .findFirst();
    }

    // A record's generated methods are slow to link, and settings are map keys at start-up.
    @Override
    public boolean equals(Object other) {
        return other instanceof Setting<?> setting && key.equals(setting.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key;
    }
}
