package io.clickhousex.config;

import static io.clickhousex.config.setting.Setting.PREFIX;
import static io.clickhousex.config.setting.Setting.PROFILES_PREFIX;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.RawValue;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Reads both forms of {@code MCP_CLICKHOUSE_*} variables. The short form wins. */
final class VariableSource {
    private VariableSource() {}

    static ConfigSource read(Environment environment) {
        ConfigSource named = new ConfigSource();
        ConfigSource shortForm = new ConfigSource();
        // Sorted, so that the winner among spellings of one name is the same on every run.
        for (String variable : new TreeSet<>(environment.variables().keySet())) {
            String upper = variable.toUpperCase(Locale.ROOT);
            Optional<String> text = environment.get(variable);
            if (text.isEmpty() || !upper.startsWith(PREFIX)) {
                continue;
            }
            RawValue value =
                    new RawValue(text.get(), environment.origins().getOrDefault(variable, NameRules.shown(variable)));
            if (upper.startsWith(PROFILES_PREFIX)) {
                readNamed(upper.substring(PROFILES_PREFIX.length()), value, named);
            } else {
                readShort(upper.substring(PREFIX.length()), value, shortForm);
            }
        }
        named.overrideWith(shortForm);
        return named;
    }

    private static void readShort(String key, RawValue value, ConfigSource source) {
        Optional<Setting<?>> setting = Setting.find(ProfileSettings.ALL, key);
        if (setting.isPresent()) {
            source.put(Profile.DEFAULT_NAME, setting.get(), value);
            return;
        }
        Optional<Setting<?>> serverSetting = Setting.find(ServerSettings.ALL, key);
        if (serverSetting.isPresent()) {
            source.putServer(serverSetting.get(), value);
            return;
        }
        List<Setting<?>> known = new ArrayList<>(ProfileSettings.ALL);
        known.addAll(ServerSettings.ALL);
        known.removeAll(ServerSettings.HTTP);
        // A field at the end suggests the long form with PROFILES_ misspelt or left out.
        String nearest = fieldAtEnd(key)
                .map(field -> field.variable("<NAME>"))
                .orElseGet(() -> NameRules.nearest(known, key).variable());
        if (key.startsWith("HTTP")
                || key.startsWith("OAUTH")
                || ServerSettings.find(key).isPresent()) {
            source.doubt(
                    value.source(),
                    unknown(NameRules.nearest(ServerSettings.HTTP, key).variable()));
        } else {
            warnUnknown(value, nearest, source);
        }
    }

    private static void readNamed(String nameAndKey, RawValue value, ConfigSource source) {
        String[] parts = nameAndKey.split("_", 2);
        String key = parts[parts.length - 1];
        Optional<Setting<?>> setting = Setting.find(ProfileSettings.ALL, key);
        if (parts.length == 1 || Setting.find(ProfileSettings.ALL, nameAndKey).isPresent()) {
            warnUnknown(
                    value, NameRules.nearest(ProfileSettings.ALL, nameAndKey).variable("<NAME>"), source);
        } else if (!NameRules.isProfile(parts[0])
                || (setting.isEmpty() && fieldAtEnd(key).isPresent())) {
            source.warn(value.source(), "skipped, because a profile's name is letters and digits only.");
        } else if (setting.isPresent()) {
            source.put(parts[0], setting.get(), value);
        } else {
            warnUnknown(value, NameRules.nearest(ProfileSettings.ALL, key).variable(parts[0]), source);
        }
    }

    private static Optional<Setting<?>> fieldAtEnd(String text) {
        return ProfileSettings.ALL.stream()
                .filter(setting -> NameRules.fold(text).endsWith("_" + setting.key()))
                .findFirst();
    }

    private static void warnUnknown(RawValue value, String nearest, ConfigSource source) {
        if (NameRules.resemblesCredentials(value.source())) {
            source.doubt(value.source(), unknown(nearest));
        } else {
            source.warn(value.source(), unknown(nearest));
        }
    }

    private static String unknown(String nearest) {
        return "unknown variable, ignored. The nearest is " + nearest + ".";
    }
}
