package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Uses the gateway of one profile, {@code prod}, as a tool would. */
public final class GatewayCaller implements AutoCloseable {
    public static final String TIMEOUT = "query_command_timeout_seconds";
    public static final String WAKE_TIMEOUT = "wake_timeout_seconds";
    public static final String WRITE_TIMEOUT = "write_command_timeout_seconds";

    private final Gateways gateways;

    /** Takes further profile fields as name, value, name, value. Unless they say so, it hardly waits for a server to wake. */
    public GatewayCaller(String dsn, String... fields) {
        this(SystemTrust.none(), dsn, fields);
    }

    public GatewayCaller(SystemTrust trust, String dsn, String... fields) {
        Map<String, String> all = new HashMap<>(Map.of("dsn", dsn, "allow_write", "true", WAKE_TIMEOUT, "1"));
        for (int i = 0; i < fields.length; i += 2) {
            all.put(fields[i], fields[i + 1]);
        }
        gateways = new Gateways(Config.of(List.of(Profile.of("prod", all))), trust);
    }

    public Gateway gateway() {
        return gateways.of(Optional.of("prod"));
    }

    Gateway gateway(CallContext call) {
        return gateways.of(Optional.of("prod"), call);
    }

    GatewayCall begin(CallContext call) {
        return gateway(call).begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty());
    }

    public String text(String sql) {
        return text(sql, CallContext.detached());
    }

    String text(String sql, CallContext call) {
        try (GatewayCall gatewayCall = begin(call)) {
            return gatewayCall.text(Guard.read(sql, Map.of(), new Catalog(gatewayCall)));
        }
    }

    public ReadOutcome read(String sql, long maxRows) {
        try (GatewayCall gatewayCall = begin(CallContext.detached())) {
            return gatewayCall.read(Guard.read(sql, Map.of(), new Catalog(gatewayCall)), maxRows, DiscardingSink.ROWS);
        }
    }

    /** The message with which a read fails, or null. */
    public String error(String sql) {
        UserException failure = catchThrowableOfType(UserException.class, () -> text(sql));
        return failure == null ? null : failure.getMessage();
    }

    /** Starts a read on a thread of its own, which ends with the result or the failure's message. */
    public CompletableFuture<String> start(String sql, CallContext call) {
        return inThread(() -> text(sql, call));
    }

    public static CompletableFuture<String> inThread(Supplier<?> work) {
        return CompletableFuture.supplyAsync(() -> String.valueOf(work.get()), task -> new Thread(task).start())
                .exceptionally(thrown -> thrown.getCause().getMessage());
    }

    public WriteOutcome write(String sql) {
        return write(sql, CallContext.detached());
    }

    WriteOutcome write(String sql, CallContext call) {
        try (GatewayCall gatewayCall = gateway(call).begin(call, ProfileSettings.WRITE_TIMEOUT, Optional.empty())) {
            return gatewayCall.write(Guard.write(sql, Map.of()));
        }
    }

    @Override
    public void close() {
        gateways.close();
    }
}
