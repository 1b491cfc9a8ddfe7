package io.clickhousex.doctor;

import static io.clickhousex.doctor.Protection.Enforcer.ENGINE;
import static io.clickhousex.doctor.Protection.Enforcer.GUARD;
import static io.clickhousex.doctor.Protection.Enforcer.NONE;

import io.clickhousex.clickhouse.login.LoginSettings;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;

/** Tells what the engine enforces for a login from what only our guard does. In doubt, it credits the engine with less. */
record ServerProtections(Profile profile, LoginSettings login, LoginGrants grants, boolean mayKill) {
    private static final String CANCEL_ON_CLOSE = "cancel_http_readonly_queries_on_client_close";

    List<Protection> all() {
        return List.of(
                writes(),
                sources(),
                new Protection("server files", GUARD, "reads refuse the file function, which readonly admits"),
                new Protection(
                        "settings",
                        GUARD,
                        profile.get(ProfileSettings.QUERY_SETTINGS)
                                ? "reads take only safe SETTINGS, and none in a subquery"
                                : "reads refuse SETTINGS, which readonly admits in a subquery"),
                limit("rows", "max_result_rows").orElse(new Protection("rows", GUARD, "the profile's caps")),
                limit("rows read", "max_rows_to_read").orElseGet(this::scanBudget),
                limit("time", "max_execution_time").orElse(new Protection("time", GUARD, "the profile's timeouts")),
                limit("memory", "max_memory_usage")
                        .orElse(new Protection("memory", NONE, "the login has no fixed max_memory_usage")),
                cancellation());
    }

    private Protection writes() {
        if (grants.barWrites()) {
            return new Protection("writes", ENGINE, "the login's grants allow only reads");
        }
        if (login.number("readonly") > 0) {
            return new Protection("writes", ENGINE, "the login has readonly=" + (int) login.number("readonly"));
        }
        if (profile.allowsWrites()) {
            String policy = profile.get(ProfileSettings.DESTRUCTIVE).name().toLowerCase(Locale.ROOT);
            return new Protection("writes", NONE, "run_command may write, with destructive=" + policy);
        }
        return new Protection("writes", GUARD, "the login may write; reads are checked and sent with readonly=1");
    }

    private Protection sources() {
        String name = "outside sources";
        if (grants.barSources()) {
            return new Protection(name, ENGINE, "the login has no grant for url, s3, remote and the like");
        }
        return profile.allowsWrites() && login.number("readonly") == 0
                ? new Protection(name, NONE, "run_command may use url, s3, remote and the like")
                : new Protection(name, GUARD, "reads refuse url, s3, remote and the like");
    }

    /** A limit that the login may lift is no boundary. */
    private Optional<Protection> limit(String name, String setting) {
        return login.setting(setting)
                .map(own -> own.locked() ? own.value() : own.max())
                .filter(bound -> NumberUtils.toDouble(bound) > 0 && login.number(setting) > 0)
                .map(bound -> new Protection(name, ENGINE, "the login's " + setting + " is at most " + bound));
    }

    private Protection scanBudget() {
        return profile.get(ProfileSettings.MAX_SCAN_ROWS).isPresent()
                ? new Protection("rows read", GUARD, "the profile's max_scan_rows")
                : new Protection("rows read", NONE, "no max_scan_rows, and no fixed max_rows_to_read");
    }

    private Protection cancellation() {
        String name = "abandoned reads";
        if (login.number(CANCEL_ON_CLOSE) == 1) {
            return new Protection(name, ENGINE, "stopped when the connection closes");
        }
        if (login.mayChange(CANCEL_ON_CLOSE)) {
            return new Protection(name, GUARD, "stopped by closing the connection");
        }
        return mayKill
                ? new Protection(name, GUARD, "stopped by KILL QUERY")
                : new Protection(name, NONE, "they run on; give the login " + CANCEL_ON_CLOSE + "=1");
    }
}
