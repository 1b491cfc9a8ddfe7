package io.clickhousex.clickhouse.login;

import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.QueryRequest;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.settings.AllowedSetting;
import io.clickhousex.sql.settings.SettingAmounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings to send for one login: the DSN's, ours and the statement's, and of these only what the login may change. */
public final class SettingsPlan {
    /** Defaults that the guard and the row reader rely on. Even a read-only login accepts a value that it has. */
    public static final Map<String, String> PINNED = Map.of(
            "dialect", "clickhouse",
            "extremes", "0",
            "format_tsv_null_representation", "\\N",
            "output_format_tsv_crlf_end_of_line", "0");

    public static final String SKIP_SHARDS = "skip_unavailable_shards";
    public static final String PRODUCT_MODE = "distributed_product_mode";

    private static final String TIME = SilentLimit.TIME.name();

    /** Every setting that is looked at here or in {@link LoginLimits}. */
    static final List<String> NAMES = Stream.of(
                    SilentLimit.ALL.stream().flatMap(limit -> Stream.of(limit.name(), limit.mode())),
                    Stream.of(AllowedSetting.values()).map(AllowedSetting::key),
                    Stream.of(
                            "readonly",
                            "allow_ddl",
                            SKIP_SHARDS,
                            PRODUCT_MODE,
                            "limit",
                            "offset",
                            "use_query_cache",
                            "enable_http_compression",
                            "max_query_size",
                            "http_max_field_value_size",
                            "http_max_uri_size",
                            "handshake_timeout_ms",
                            "connections_with_failover_max_tries",
                            QueryRequest.CANCEL_ON_CLOSE))
            .flatMap(names -> names)
            .distinct()
            .toList();

    private final LoginSettings login;
    private final Dsn dsn;
    private final Map<String, String> asked;
    private final RequestedSettings requested;
    private final Map<String, String> shared = new HashMap<>();
    private final Map<String, String> reading = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final LoginLimits limits;
    private final double ownSeconds;
    private boolean hasUnknownInDsn;

    public SettingsPlan(LoginSettings login, Dsn dsn) {
        this(login, dsn, Map.of());
    }

    private SettingsPlan(LoginSettings login, Dsn dsn, Map<String, String> asked) {
        this.login = login;
        this.dsn = dsn;
        this.asked = asked;
        dsn.settings().forEach(this::addFromDsn);
        SilentLimit.ALL.forEach(this::disarm);
        // A skipped shard leaves no trace in the reply.
        if (!value(SKIP_SHARDS).matches("0?") && login.mayChange(SKIP_SHARDS)) {
            shared.put(SKIP_SHARDS, "0");
        }
        shared.put("dialect", "clickhouse");
        requested = new RequestedSettings(asked, login, this::value);
        shared.putAll(requested.sent());
        requested.note().ifPresent(notes::add);
        ownSeconds = SettingAmounts.parse(value(TIME)).orElse(0);
        limits = new LoginLimits(this::value);
        notes.addAll(limits.notes());

        reading.putAll(shared);
        reading.putAll(PINNED);
        pin(reading, "limit");
        pin(reading, "offset");
        // A readonly=2 login may not even tighten it.
        reading.put("readonly", login.number("readonly") == 0 ? "1" : value("readonly"));
        if (login.mayChange(QueryRequest.CANCEL_ON_CLOSE) || login.number(QueryRequest.CANCEL_ON_CLOSE) == 1) {
            reading.put(QueryRequest.CANCEL_ON_CLOSE, "1");
        }
        // Cached results may be stale, and the cache refuses system tables.
        readWith("use_query_cache", "0");
        if (dsn.options().compress().orElse(false)) {
            readWith("enable_http_compression", "1");
        }
        if (limits.needSummary()) {
            reading.put(QueryRequest.WAIT_FOR_END, "1");
        }
    }

    /** The plan for a statement, which may have settings of its own. */
    public SettingsPlan of(ReadStatement statement) {
        return statement.settings().equals(asked) ? this : new SettingsPlan(login, dsn, statement.settings());
    }

    public RequestedSettings requested() {
        return requested;
    }

    /** The deadline under the login's time limit and the statement's. */
    public Deadline tighten(Deadline deadline) {
        return limits.tighten(requested.tighten(deadline));
    }

    /** Whether the login or the statement caps the rows of a result. */
    public boolean limitsRows() {
        return Math.min(limits.maxRows(), requested.resultRows()) < Long.MAX_VALUE;
    }

    public LoginSettings login() {
        return login;
    }

    public boolean hasUnknownInDsn() {
        return hasUnknownInDsn;
    }

    public LoginLimits limits() {
        return limits;
    }

    /** What the reader of any result on this login should know. */
    public List<String> notes() {
        return notes;
    }

    public Map<String, String> forRead(Optional<String> database, Deadline deadline) {
        return forCall(reading, database, deadline);
    }

    public Map<String, String> forWrite(Optional<String> database, Deadline deadline) {
        Map<String, String> settings = forCall(shared, database, deadline);
        settings.put("readonly", "0");
        // Only then does the summary count every row.
        settings.put(QueryRequest.WAIT_FOR_END, "1");
        return settings;
    }

    /** A read's settings under the login's own {@code readonly}, since the statement may be a select that streams. */
    public Map<String, String> forWriteWithRows(Optional<String> database, Deadline deadline) {
        Map<String, String> settings = forRead(database, deadline);
        settings.remove("readonly");
        // It has no effect on a write, which KILL QUERY must stop.
        settings.remove(QueryRequest.CANCEL_ON_CLOSE);
        return settings;
    }

    private Map<String, String> forCall(Map<String, String> base, Optional<String> database, Deadline deadline) {
        Map<String, String> settings = new HashMap<>(base);
        database.or(dsn::database).ifPresent(name -> settings.put("database", name));
        Duration remaining = deadline.remaining();
        double seconds = login.allowed(TIME, (double) remaining.toSeconds() + 1);

        if (login.mayChange(TIME) && (ownSeconds == 0 || seconds < ownSeconds)) {
            settings.put(TIME, SettingAmounts.text(seconds));
        }
        return settings;
    }

    private void addFromDsn(String name, String value) {
        if (Dsn.OVERRULED.contains(name) || name.equals(ConnectionOverride.QUOTA_KEY)) {
            return;
        }
        hasUnknownInDsn |= login.setting(name).isEmpty();
        if (login.setting(name)
                .filter(own -> own.locked() && !own.value().equals(value))
                .isPresent()) {
            notes.add("The setting " + name + " was not applied: the login may not change it.");
        } else {
            shared.put(name, value);
        }
    }

    /** Makes the limit an error where the login allows that. */
    private void disarm(SilentLimit limit) {
        if (login.mayChange(limit.mode())) {
            shared.put(limit.mode(), "throw");
        } else {
            pin(shared, limit.mode());
            if (!value(limit.mode()).equals("throw") && !login.mayChange(limit.name())) {
                pin(shared, limit.name());
            }
        }
    }

    /** Sends the value that we learnt, so that the server objects if an administrator has since changed it. */
    private void pin(Map<String, String> settings, String name) {
        login.setting(name).ifPresent(own -> settings.put(name, own.value()));
    }

    private void readWith(String name, String value) {
        if (login.mayChange(name)) {
            reading.put(name, value);
        }
    }

    /** The value in force. Empty where the login has ClickHouse's default and we did not see it. */
    public String value(String name) {
        return shared.getOrDefault(
                name, login.setting(name).map(LoginSettings.Setting::value).orElse(""));
    }
}
