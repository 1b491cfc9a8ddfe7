package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Failure;
import io.clickhousex.sql.Guard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Uses the gateway of one profile, {@code prod}, as a tool would. */
final class Caller implements AutoCloseable {
    static final String TIMEOUT = "query_command_timeout_seconds";
    static final String WRITE_TIMEOUT = "write_command_timeout_seconds";

    private final Gateways gateways;

    /** Takes further profile fields as name, value, name, value. */
    Caller(String dsn, String... fields) {
        this(SystemTrust.none(), dsn, fields);
    }

    Caller(SystemTrust trust, String dsn, String... fields) {
        Map<String, String> all = new HashMap<>(Map.of("dsn", dsn, "allow_write", "true"));
        for (int i = 0; i < fields.length; i += 2) {
            all.put(fields[i], fields[i + 1]);
        }
        gateways = new Gateways(Config.of(List.of(Profile.of("prod", all))), trust);
    }

    Gateway gateway() {
        return gateways.of(Optional.of("prod"));
    }

    Gateway gateway(CallContext call) {
        return gateways.of(Optional.of("prod"), call);
    }

    Visit begin(CallContext call) {
        return gateway(call).begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty());
    }

    String text(String sql) {
        return text(sql, CallContext.detached());
    }

    String text(String sql, CallContext call) {
        try (Visit visit = begin(call)) {
            return visit.text(Guard.read(sql, Map.of(), visit));
        }
    }

    ReadOutcome read(String sql, long maxRows) {
        try (Visit visit = begin(CallContext.detached())) {
            return visit.read(Guard.read(sql, Map.of(), visit), maxRows, Discard.ROWS);
        }
    }

    /** The message with which a read fails, or null. */
    String error(String sql) {
        Failure failure = catchThrowableOfType(Failure.class, () -> text(sql));
        return failure == null ? null : failure.getMessage();
    }

    /** Starts a read on a thread of its own, which ends with the result or the failure's message. */
    CompletableFuture<String> start(String sql, CallContext call) {
        return inThread(() -> text(sql, call));
    }

    static CompletableFuture<String> inThread(Supplier<?> work) {
        return CompletableFuture.supplyAsync(() -> String.valueOf(work.get()), task -> new Thread(task).start())
                .exceptionally(thrown -> thrown.getCause().getMessage());
    }

    WriteOutcome write(String sql) {
        return write(sql, CallContext.detached());
    }

    WriteOutcome write(String sql, CallContext call) {
        try (Visit visit = gateway(call).begin(call, ProfileSettings.WRITE_TIMEOUT, Optional.empty())) {
            return visit.write(Guard.write(sql, Map.of()));
        }
    }

    @Override
    public void close() {
        gateways.close();
    }
}
