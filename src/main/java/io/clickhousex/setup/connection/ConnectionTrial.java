package io.clickhousex.setup.connection;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.sql.Guard;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Logs in the way a tool call does, so that a fault is named in the same words. */
public final class ConnectionTrial {
    private ConnectionTrial() {}

    /** Throws a {@link UserException} with the cause and the mend. */
    public static void run(Profile profile, PrintStream progress) {
        try (Gateways gateways = new Gateways(Config.of(List.of(profile)), SystemTrust.of(profile.environment()))) {
            Gateway gateway = gateways.of(Optional.of(profile.name()));
            if (profile.logsInAsCaller() || profile.mapsRoles()) {
                // These run queries only for a remote caller.
                gateway.ping(profile.timeout(ProfileSettings.QUERY_TIMEOUT));
                progress.println("Profile '" + profile.name() + "' reached its server.");
                return;
            }
            try (GatewayCall call =
                    gateway.beginVetted(CallContext.detached().with(progress::println, Confirmation.UNAVAILABLE))) {
                call.rows(Guard.internal("SELECT 1", Map.of()));
                progress.println("Profile '" + profile.name() + "' connected to ClickHouse "
                        + call.login().version().text() + ".");
            }
        }
    }
}
