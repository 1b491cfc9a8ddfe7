package io.clickhousex.config.setting;

import io.clickhousex.config.input.Environment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The winning raw value of each setting in one scope, read as its type. */
public record SettingValues(Map<Setting<?>, RawValue> given, Environment environment) {
    public SettingValues {
        given = Map.copyOf(given);
    }

    public <T> T get(Setting<T> setting) {
        return given.containsKey(setting)
                ? parsed(setting).orElse(setting.type().fallback())
                : setting.type().defaultValue();
    }

    /** Where the value in force comes from. */
    public String source(Setting<?> setting) {
        boolean defaulted =
                isRejected(setting) && get(setting).equals(setting.type().defaultValue());
        return defaulted ? "default" : givenIn(setting).orElse("default");
    }

    /** Where a value was given, whether or not it could be used. */
    public Optional<String> givenIn(Setting<?> setting) {
        return Optional.ofNullable(given.get(setting)).map(RawValue::source);
    }

    public boolean isRejected(Setting<?> setting) {
        return given.containsKey(setting) && parsed(setting).isEmpty();
    }

    public SettingValues with(Setting<?> setting, RawValue value) {
        Map<Setting<?>, RawValue> changed = new HashMap<>(given);
        changed.put(setting, value);
        return new SettingValues(changed, environment);
    }

    /** Never quotes a value: a secret may have been pasted into any field. */
    public List<String> warnings(List<Setting<?>> settings, String scope) {
        List<String> warnings = new ArrayList<>();
        for (Setting<?> setting : settings) {
            RawValue raw = given.get(setting);
            if (raw == null) {
                continue;
            }
            String subject = raw.source() + ": " + setting.key() + " of " + scope;
            SettingType<?> type = setting.type();
            if (isRejected(setting)) {
                Object fallback =
                        type.fallback() instanceof Optional<?> held && held.isPresent() ? held.get() : type.fallback();
                String taken = fallback instanceof Optional<?> || type.isList()
                        ? "it is not used"
                        : "using " + fallback.toString().toLowerCase(Locale.ROOT);
                warnings.add(subject + " is not " + type.expected() + "; " + taken + ".");
            } else if (raw.text().filter(type::clamps).isPresent()) {
                warnings.add(subject + " is above its ceiling; using "
                        + type.ceiling().getAsLong() + ".");
            }
        }
        return warnings;
    }

    private <T> Optional<T> parsed(Setting<T> setting) {
        return Optional.ofNullable(given.get(setting))
                .flatMap(RawValue::text)
                .flatMap(text -> setting.type().parser().parse(text, environment));
    }
}
