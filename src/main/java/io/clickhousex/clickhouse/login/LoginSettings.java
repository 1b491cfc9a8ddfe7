package io.clickhousex.clickhouse.login;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.math.NumberUtils;

/** What the server said of a login: the settings that matter to us, and which of them it may change. */
public record LoginSettings(ServerVersion version, Map<String, LoginSettings.Setting> settings) {
    /** A row of {@code system.settings}. A missing bound is empty. */
    public record Setting(String value, String min, String max, boolean locked) {}

    public Optional<Setting> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    public boolean mayChange(String name) {
        return setting(name).filter(setting -> !setting.locked()).isPresent();
    }

    /** Zero, which ClickHouse reads as no limit, for a setting that we did not see. */
    public double number(String name) {
        return number(name, Setting::value);
    }

    /** The nearest value to {@code wanted} that the login's constraints allow. */
    double allowed(String name, double wanted) {
        double min = number(name, Setting::min);
        double max = number(name, Setting::max);
        return Math.max(min, max > 0 ? Math.min(wanted, max) : wanted);
    }

    /** Empty text is left out first, since the parser would pay for an exception on every query. */
    private double number(String name, Function<Setting, String> field) {
        return setting(name)
                .map(field)
                .filter(text -> !text.isEmpty())
                .map(NumberUtils::toDouble)
                .orElse(0.0);
    }
}
