package io.clickhousex.compat;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.config.setting.SettingType;
import io.clickhousex.core.UserException;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The official server's variables as our configuration, and its tools on our gateways. The package's entry point. */
public final class OfficialMode {
    static final String AUTH_DISABLED = "CLICKHOUSE_MCP_AUTH_DISABLED";
    static final String MAX_WORKERS = "CLICKHOUSE_MCP_MAX_WORKERS";

    /** Variables that mean the same as a setting of ours. */
    static final Map<String, Setting<?>> PASSED_ON = Map.of(
            "CLICKHOUSE_MCP_BIND_HOST", ServerSettings.HTTP_HOST,
            "CLICKHOUSE_MCP_BIND_PORT", ServerSettings.HTTP_PORT,
            "CLICKHOUSE_MCP_AUTH_TOKEN", ServerSettings.HTTP_AUTH_TOKEN,
            "CLICKHOUSE_MCP_ALLOWED_HOSTS", ServerSettings.HTTP_ALLOWED_HOSTS,
            "CLICKHOUSE_MCP_ALLOWED_ORIGINS", ServerSettings.HTTP_ALLOWED_ORIGINS,
            "CLICKHOUSE_MCP_TRUSTED_PROXIES", ServerSettings.HTTP_TRUSTED_PROXIES);

    private static final String CONNECTION = "CLICKHOUSE_* variables";
    private static final String ALLOW_WRITE = "CLICKHOUSE_ALLOW_WRITE_ACCESS";
    private static final String ALLOW_DROP = "CLICKHOUSE_ALLOW_DROP";
    private static final String QUERY_TIMEOUT = "CLICKHOUSE_MCP_QUERY_TIMEOUT";
    private static final String TRANSPORT = "CLICKHOUSE_MCP_SERVER_TRANSPORT";
    private static final String TRUSTSTORE_DISABLE = "MCP_CLICKHOUSE_TRUSTSTORE_DISABLE";

    private final OfficialVariables variables;
    private final Map<String, String> ours;
    private final Map<String, String> origins = new HashMap<>();
    private final boolean hasClickHouse;
    private final boolean hasChdb;
    private final boolean isRemote;
    private final Setting<Integer> timeout;
    private final SystemTrust trust;
    private final Config config;

    /**
     * Throws a {@link UserException} that lists every variable that cannot be used.
     *
     * @param file settings of ours to start from. The one in the home folder is meant for other connections
     */
    public OfficialMode(Environment environment, Optional<Path> file) {
        variables = new OfficialVariables(environment);
        ours = new HashMap<>(environment.variables());
        refusePythonClasses();
        int seconds = variables.number(QUERY_TIMEOUT, 30, OfficialDsn.MAX_SECONDS);
        // Not the profile's field, which has a ceiling.
        timeout = new Setting<>(QUERY_TIMEOUT, SettingType.positiveInt(seconds, seconds), "Time for a call");
        int workers = variables.number(MAX_WORKERS, 10, 1_000);
        hasClickHouse = variables.flag("CLICKHOUSE_ENABLED", true);
        if (hasClickHouse) {
            put(ProfileSettings.DSN, OfficialDsn.of(variables, seconds), CONNECTION);
            put(ProfileSettings.MAX_CONCURRENT_QUERIES, workers, MAX_WORKERS);
            mapWrites();
        }
        hasChdb = variables.flag("CHDB_ENABLED", false);
        if (hasChdb) {
            put(
                    ProfileSettings.DSN.variable(RunChdbQuery.PROFILE),
                    RunChdbQuery.dsn(variables, environment),
                    "CHDB_DATA_PATH");
            put(ProfileSettings.MAX_CONCURRENT_QUERIES.variable(RunChdbQuery.PROFILE), workers, MAX_WORKERS);
        } else if (!hasClickHouse) {
            variables.warn("CLICKHOUSE_ENABLED is false and CHDB_ENABLED is not true, so there are no tools.");
        }
        isRemote = mapHttp();
        ours.remove(TRUSTSTORE_DISABLE);
        trust = variables.text(TRUSTSTORE_DISABLE).equals(Optional.of("1"))
                ? SystemTrust.none()
                : SystemTrust.of(environment);
        variables.check();
        Environment mapped = new Environment(ours, origins);
        config = file.isPresent() ? Config.load(mapped, file) : Config.ofVariables(mapped);
    }

    public Config config() {
        return config;
    }

    public SystemTrust trust() {
        return trust;
    }

    /** Whether the variables ask for HTTP. */
    public boolean isRemote() {
        return isRemote;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(variables.warnings());
        warnings.addAll(config.warnings());
        return warnings;
    }

    /** Those that hold only when it serves HTTP. */
    public List<String> remoteWarnings() {
        return hasChdb
                ? List.of("CHDB_ENABLED lets every caller read this server's files and fetch URLs from its network.")
                : List.of();
    }

    public Toolbox toolbox(Gateways gateways) {
        List<Tool> tools = new ArrayList<>();
        if (hasClickHouse) {
            OfficialListings listings = new OfficialListings(gateways, timeout);
            tools.addAll(List.of(listings.databases(), listings.tables()));
            tools.add(new OfficialRunQuery(gateways, timeout).tool());
        }
        if (hasChdb) {
            tools.add(new RunChdbQuery(gateways, timeout).tool());
        }
        return new Toolbox(
                hasClickHouse ? StandardTools.AGENTS_ROOT : "",
                List.copyOf(tools),
                List.of(),
                hasChdb ? List.of(RunChdbQuery.PROMPT) : List.of(),
                new OfficialVocabulary(),
                Optional.empty());
    }

    /** Throws a {@link UserException} unless the database answers in time. */
    public void ping(Gateways gateways, Duration patience) {
        if (!hasClickHouse && !hasChdb) {
            throw new UserException("No database is enabled.");
        }
        gateways.of(hasClickHouse ? Optional.empty() : Optional.of(RunChdbQuery.PROFILE))
                .ping(patience);
    }

    /** Ignoring either would drop someone's access control. */
    private void refusePythonClasses() {
        variables
                .text(FastMcpVariables.CLASS)
                .filter(classPath -> !OfficialTokenChecks.map(variables, classPath, this::put))
                .ifPresent(classPath -> OfficialSignIn.map(variables, classPath, this::put));
        if (variables.text("MCP_MIDDLEWARE_MODULE").isPresent()) {
            variables.fault("MCP_MIDDLEWARE_MODULE names a Python module, which this server cannot load."
                    + " Replace it with --plugin JAR; see docs/guides/migrating.md.");
        }
    }

    private void mapWrites() {
        boolean writes = variables.flag(ALLOW_WRITE, false);
        put(ProfileSettings.ALLOW_WRITE, writes, ALLOW_WRITE);
        if (!variables.flag(ALLOW_DROP, false)) {
            put(ProfileSettings.DESTRUCTIVE, "refuse", ALLOW_DROP);
        } else if (!writes) {
            variables.warn("CLICKHOUSE_ALLOW_DROP does nothing without CLICKHOUSE_ALLOW_WRITE_ACCESS=true.");
        }
    }

    private boolean mapHttp() {
        PASSED_ON.forEach((theirs, setting) -> variables.text(theirs).ifPresent(value -> put(setting, value, theirs)));
        if (variables.text(AUTH_DISABLED).isPresent()) {
            put(ServerSettings.HTTP_AUTH_DISABLED, variables.flag(AUTH_DISABLED, false), AUTH_DISABLED);
        }
        String transport = variables.text(TRANSPORT).orElse("stdio").toLowerCase(Locale.ROOT);
        switch (transport) {
            case "stdio", "http" -> {}
            case "sse" -> put(ServerSettings.HTTP_SSE, true, TRANSPORT);
            default -> variables.fault(TRANSPORT + " must be stdio, http or sse.");
        }
        return !transport.equals("stdio");
    }

    private void put(Setting<?> setting, Object value, String origin) {
        put(setting.variable(), value, origin);
    }

    /** Our variables count in any case, so each other spelling has to go. */
    private void put(String variable, Object value, String origin) {
        ours.keySet().removeIf(variable::equalsIgnoreCase);
        ours.put(variable, value.toString());
        origins.put(
                variable, origin.equals(CONNECTION) || variables.text(origin).isPresent() ? origin : "default");
    }
}
