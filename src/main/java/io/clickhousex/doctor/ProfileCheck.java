package io.clickhousex.doctor;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.login.LoginSettings;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.UserException;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Asks one server, by the same way as a tool call and with reads alone. */
record ProfileCheck(GatewayCall gatewayCall) {
    private static final int PINGS = 5;
    private static final ReadStatement PING = read("SELECT 1");

    static ConnectionOutcome run(Gateway gateway) {
        // The embedded engine may have to be fetched first.
        CallContext call = CallContext.detached().with(System.err::println, Confirmation.UNAVAILABLE);
        try {
            if (gateway.profile().logsInAsCaller()) {
                gateway.ping(Duration.ofSeconds(gateway.profile().get(ProfileSettings.QUERY_TIMEOUT)));
                return new ConnectionOutcome.Reachable();
            }
            try (GatewayCall gatewayCall = gateway.beginVetted(call)) {
                return new ProfileCheck(gatewayCall).findings();
            }
        } catch (UserException failure) {
            return new ConnectionOutcome.Failed(failure.getMessage());
        }
    }

    private ConnectionOutcome findings() {
        LoginSettings login = gatewayCall.login();
        List<String> warnings = warnings(login);
        // A query cache that cannot be switched off refuses this function.
        Optional<String> database = tryRead("SELECT currentDatabase()").map(rows -> rows.get(0));
        // KILL QUERY reads these columns as the login.
        boolean mayKill = tryRead("SELECT query_id, user, query FROM system.processes LIMIT 0")
                .isPresent();
        List<Protection> protections = new ServerProtections(gatewayCall.profile(), login, grants(), mayKill).all();
        if (gatewayCall.embedded().isPresent()) {
            var embedded = new EmbeddedProtections(
                    gatewayCall.embedded().get(), gatewayCall.profile().allowsWrites());
            protections = protections.stream().map(embedded::adjust).toList();
        }
        return new ConnectionOutcome.Connected(
                login.version().text(),
                latencyMillis(),
                database,
                protections,
                warnings,
                ClusterFindings.of(gatewayCall));
    }

    private List<String> warnings(LoginSettings login) {
        List<String> warnings =
                new ArrayList<>(gatewayCall.read(PING, 1, new InlineCsv(100)).notes());
        if (login.version().isBefore(24, 8)) {
            warnings.add("ClickHouse before 24.8 is not supported. Upgrade it.");
        }
        // The setting's first name is the one that every version knows.
        if (tryRead("SELECT toUInt8(getSetting('allow_experimental_analyzer'))").equals(Optional.of(List.of("0")))) {
            warnings.add(
                    "The login has enable_analyzer=0, so the note on a missing FINAL cannot tell whether a query needs it. Turn the analyzer on.");
        }
        if (gatewayCall.profile().allowsWrites()
                && !gatewayCall.profile().isEmbedded()
                && login.number("readonly") > 0) {
            warnings.add("allow_write is on, but the login is read-only. Turn it off, or use another login.");
        }
        return warnings;
    }

    /** {@code FINAL} adds what roles give. Older servers lack it. */
    private LoginGrants grants() {
        return tryRead("SHOW GRANTS FINAL")
                .or(() -> tryRead("SHOW GRANTS"))
                .map(LoginGrants::of)
                .orElse(LoginGrants.UNKNOWN);
    }

    private double latencyMillis() {
        long[] nanos = LongStream.generate(() -> {
                    long start = System.nanoTime();
                    gatewayCall.rows(PING);
                    return System.nanoTime() - start;
                })
                .limit(PINGS)
                .sorted()
                .toArray();
        return Math.round(nanos[PINGS / 2] / 1e5) / 10.0;
    }

    /** A fault of the connection is not lost here, since the pings follow. */
    private Optional<List<String>> tryRead(String sql) {
        try {
            return Optional.of(
                    gatewayCall.rows(read(sql)).stream().map(row -> row.get(0)).toList());
        } catch (UserException refused) {
            return Optional.empty();
        }
    }

    private static ReadStatement read(String sql) {
        return Guard.internal(sql, Map.of());
    }
}
