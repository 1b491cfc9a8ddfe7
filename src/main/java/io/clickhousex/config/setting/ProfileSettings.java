package io.clickhousex.config.setting;

import static io.clickhousex.config.setting.SettingType.bytes;
import static io.clickhousex.config.setting.SettingType.choice;
import static io.clickhousex.config.setting.SettingType.flag;
import static io.clickhousex.config.setting.SettingType.flagOn;
import static io.clickhousex.config.setting.SettingType.optionalLong;
import static io.clickhousex.config.setting.SettingType.path;
import static io.clickhousex.config.setting.SettingType.positiveInt;
import static io.clickhousex.config.setting.SettingType.text;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The fields of a profile. */
public final class ProfileSettings {
    /** Filled while the constants below are made, in their order. */
    private static final List<Setting<?>> DECLARED = new ArrayList<>();

    /** The text as given. {@code Profile#dsn()} parses it and supplies the default profile's default. */
    public static final Setting<Optional<String>> DSN = declare(new Setting<>("dsn", text(), "The connection", true));

    public static final Setting<Optional<String>> DESCRIPTION =
            declare("description", text(), "Tells the agent what the profile is for");
    public static final Setting<Integer> QUERY_MAX_ROWS =
            declare("query_max_rows", positiveInt(500, 1_000), "Rows in an inline result");
    public static final Setting<Integer> QUERY_TIMEOUT =
            declare("query_command_timeout_seconds", positiveInt(30, 300), "Time for a query or a plan");
    public static final Setting<Integer> SNAPSHOT_MAX_ROWS =
            declare("snapshot_max_rows", positiveInt(10_000, 50_000), "Rows in a snapshot");
    public static final Setting<Integer> SNAPSHOT_TIMEOUT =
            declare("snapshot_command_timeout_seconds", positiveInt(120, 300), "Time for a snapshot");
    public static final Setting<Boolean> ALLOW_WRITE =
            declare("allow_write", flag(), "Lets run_command use the profile");
    public static final Setting<Integer> WRITE_TIMEOUT =
            declare("write_command_timeout_seconds", positiveInt(60, 600), "Time for a write");
    public static final Setting<Integer> QUERY_MAX_CHARS =
            declare("query_max_chars", positiveInt(40_000, 1_000_000), "Characters in an inline result");
    public static final Setting<Optional<Path>> PASSWORD_FILE =
            declare("password_file", path(), "A file whose text replaces the DSN's password");
    public static final Setting<LoginMode> CREDENTIALS = declare(
            "credentials",
            choice(LoginMode.DSN, LoginMode.CALLER),
            "Whether to log in as the dsn says, or as each remote caller");
    public static final Setting<Optional<RoleMap>> ROLE_MAP =
            declare("role_map", RoleMap.TYPE, "The ClickHouse roles of each group, role or address that signs in");
    public static final Setting<Integer> MAX_CONCURRENT_QUERIES =
            declare("max_concurrent_queries", positiveInt(32, 1_000), "Calls that run at once; the rest queue");
    public static final Setting<Optional<Long>> MAX_SCAN_ROWS =
            declare("max_scan_rows", optionalLong(1_000_000_000_000_000L), "Refuses a query that would read more rows");
    public static final Setting<CheckMode> CHECKS = declare(
            "checks",
            choice(CheckMode.MEASURE, CheckMode.MEASURE),
            "Whether answers are checked on the data, on the schema alone, or not at all");
    public static final Setting<Integer> PROBE_TIMEOUT =
            declare("probe_seconds", positiveInt(1, 60), "Time for all the probes that check one answer");
    public static final Setting<Boolean> QUERY_SETTINGS =
            declare("query_settings", flagOn(), "Lets a read end in a SETTINGS clause of safe names");
    public static final Setting<DestructiveMode> DESTRUCTIVE = declare(
            "destructive",
            choice(DestructiveMode.ALLOW, DestructiveMode.REFUSE),
            "Whether to allow, confirm or refuse a write that drops or overwrites data");

    public static final Setting<Optional<Path>> CONTEXT =
            declare("context", path(), "A folder of the team's definitions, rules and saved queries");
    public static final Setting<List<String>> VIEW_TOOLS = declare(
            "view_tools",
            SettingType.words(),
            "Patterns such as `reports.*`, of parameterised views that become tools");
    public static final Setting<Boolean> FREE_SQL =
            declare("free_sql", flagOn(), "If false, the profile offers only its saved queries and its context");
    public static final Setting<Optional<Path>> EXPORT_DIR = declare(
            "export_dir", path(), "The folder of exports and charts, in place of ~/.cache/mcp-clickhousex/exports");
    public static final Setting<Long> EXPORT_MAX_BYTES =
            declare("export_max_bytes", bytes(1L << 30, 1L << 40), "Size of an exported file");

    public static final Setting<Optional<Long>> EXPORT_KEEP_DAYS = declare(
            "export_keep_days",
            optionalLong(36_500),
            "Days after which an export is removed; without it, exports stay");

    public static final Setting<Optional<String>> CLUSTER =
            declare("cluster", text(), "The cluster that server_status covers, if ClickHouse knows several");
    public static final Setting<Integer> WAKE_TIMEOUT = declare(
            "wake_timeout_seconds",
            positiveInt(120, 600),
            "Time for an idle service to wake, on top of a call's own time");
    public static final Setting<List<String>> SHARE_WITH = declare(
            "share_with", SettingType.words(), "The profiles whose statements may take this one's rows as `inputs`");
    public static final Setting<Long> INPUT_MAX_BYTES = declare(
            "input_max_bytes", bytes(256L << 20, 1L << 30), "Size of the `inputs` that one statement gives or takes");

    public static final List<Setting<?>> ALL = List.copyOf(DECLARED);

    private ProfileSettings() {}

    private static <T> Setting<T> declare(String key, SettingType<T> type, String help) {
        return declare(new Setting<>(key, type, help));
    }

    private static <T> Setting<T> declare(Setting<T> setting) {
        DECLARED.add(setting);
        return setting;
    }
}
