package io.clickhousex.doctor;

import static java.util.stream.Collectors.joining;

import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.RoleMap;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;

/** The login that a profile needs, and no more. */
final class LeastPrivilege {
    private LeastPrivilege() {}

    /** The password is a query parameter, so that pasting the lines as they are creates no login with a known one. */
    static List<String> statements(Profile profile, String database) {
        boolean writes = profile.allowsWrites();
        int reading =
                Math.max(profile.get(ProfileSettings.QUERY_TIMEOUT), profile.get(ProfileSettings.SNAPSHOT_TIMEOUT));
        int seconds = writes ? Math.max(reading, profile.get(ProfileSettings.WRITE_TIMEOUT)) : reading;
        String user = SqlQuoting.identifier("mcp_" + profile.name());
        String quoted = SqlQuoting.identifier(database);
        String time = "max_execution_time = " + seconds;
        // Without a minimum, a login that may change the limit could set it to 0, which means none.
        String limits = writes ? time + " MIN 1 MAX " + seconds : "readonly = 1, " + time;
        String create =
                "CREATE USER " + user + " IDENTIFIED WITH sha256_password BY {password:String} DEFAULT DATABASE "
                        + quoted + " SETTINGS " + limits + ", cancel_http_readonly_queries_on_client_close = 1;";
        List<String> roles =
                profile.get(ProfileSettings.ROLE_MAP).map(RoleMap::allRoles).orElse(List.of());
        return roles.isEmpty()
                ? List.of(
                        create,
                        "GRANT " + (writes ? "SELECT, INSERT" : "SELECT") + " ON " + quoted + ".* TO " + user + ";")
                : List.of(
                        create,
                        "GRANT " + roles.stream().map(SqlQuoting::identifier).collect(joining(", ")) + " TO " + user
                                + ";",
                        "ALTER USER " + user + " DEFAULT ROLE NONE;");
    }
}
