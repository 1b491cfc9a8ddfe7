package io.clickhousex.config;

import io.clickhousex.config.setting.NameRules;
import io.clickhousex.config.setting.RawValue;
import io.clickhousex.config.setting.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one source of configuration gave: raw fields of the profiles and the server, and what it had to skip. */
record ConfigSource(
        Map<String, Map<Setting<?>, RawValue>> profiles,
        Map<Setting<?>, RawValue> server,
        List<String> warnings,
        List<String> doubts) {
    ConfigSource() {
        this(new HashMap<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** The fields of a profile, which exists from now on. */
    Map<Setting<?>, RawValue> profile(String name) {
        return profiles.computeIfAbsent(NameRules.fold(name), unused -> new HashMap<>());
    }

    void put(String profile, Setting<?> setting, RawValue value) {
        if (profile(profile).put(setting, value) != null) {
            warn(
                    value.source(),
                    setting.key() + " of profile '" + NameRules.fold(profile) + "' is given twice; using the last.");
        }
    }

    void putServer(Setting<?> setting, RawValue value) {
        if (server.put(setting, value) != null) {
            warn(value.source(), setting.key() + " of the server is given twice; using the last.");
        }
    }

    void warn(String where, String message) {
        warnings.add(where + ": " + message);
    }

    /** A warning about something that may have been meant to protect a remote server. */
    void doubt(String where, String message) {
        warn(where, message);
        doubts.add(where + ": " + message);
    }

    void overrideWith(ConfigSource later) {
        later.profiles.forEach((name, fields) -> profile(name).putAll(fields));
        server.putAll(later.server);
        warnings.addAll(later.warnings);
        doubts.addAll(later.doubts);
    }
}
