package io.clickhousex.config.setting;

import static io.clickhousex.config.setting.SettingType.choice;
import static io.clickhousex.config.setting.SettingType.flag;
import static io.clickhousex.config.setting.SettingType.optionalLong;
import static io.clickhousex.config.setting.SettingType.path;
import static io.clickhousex.config.setting.SettingType.positiveInt;
import static io.clickhousex.config.setting.SettingType.positiveLong;
import static io.clickhousex.config.setting.SettingType.text;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of a profile. */
public final class ProfileSettings {
    /** The text as given. {@code Profile#dsn()} parses it and supplies the default profile's default. */
    public static final Setting<Optional<String>> DSN = new Setting<>("dsn", text(), "The connection", true);

    public static final Setting<Optional<String>> DESCRIPTION =
            new Setting<>("description", text(), "Tells the agent what the profile is for");
    public static final Setting<Integer> QUERY_MAX_ROWS =
            new Setting<>("query_max_rows", positiveInt(500, 1_000), "Rows in an inline result");
    public static final Setting<Integer> QUERY_TIMEOUT =
            new Setting<>("query_command_timeout_seconds", positiveInt(30, 300), "Time for a query or a plan");
    public static final Setting<Integer> SNAPSHOT_MAX_ROWS =
            new Setting<>("snapshot_max_rows", positiveInt(10_000, 50_000), "Rows in a snapshot");
    public static final Setting<Integer> SNAPSHOT_TIMEOUT =
            new Setting<>("snapshot_command_timeout_seconds", positiveInt(120, 300), "Time for a snapshot");
    public static final Setting<Boolean> ALLOW_WRITE =
            new Setting<>("allow_write", flag(), "Lets run_command use the profile");
    public static final Setting<Integer> WRITE_TIMEOUT =
            new Setting<>("write_command_timeout_seconds", positiveInt(60, 600), "Time for a write");
    public static final Setting<Integer> QUERY_MAX_CHARS =
            new Setting<>("query_max_chars", positiveInt(40_000, 1_000_000), "Characters in an inline result");
    public static final Setting<Optional<Path>> PASSWORD_FILE =
            new Setting<>("password_file", path(), "A file whose text replaces the DSN's password");
    public static final Setting<LoginMode> CREDENTIALS = new Setting<>(
            "credentials",
            choice(LoginMode.DSN, LoginMode.CALLER),
            "Whether to log in as the dsn says, or as each remote caller");
    public static final Setting<Integer> MAX_CONCURRENT_QUERIES =
            new Setting<>("max_concurrent_queries", positiveInt(32, 1_000), "Calls that run at once; the rest queue");
    public static final Setting<Optional<Long>> MAX_SCAN_ROWS = new Setting<>(
            "max_scan_rows", optionalLong(1_000_000_000_000_000L), "Refuses a query that would read more rows");
    public static final Setting<DestructiveMode> DESTRUCTIVE = new Setting<>(
            "destructive",
            choice(DestructiveMode.ALLOW, DestructiveMode.REFUSE),
            "Whether to allow, confirm or refuse a write that drops or overwrites data");

    public static final Setting<Optional<Path>> EXPORT_DIR = new Setting<>(
            "export_dir", path(), "The folder of export_query, in place of ~/.cache/mcp-clickhousex/exports");
    public static final Setting<Long> EXPORT_MAX_BYTES =
            new Setting<>("export_max_bytes", positiveLong(1L << 30, 1L << 40), "Size of an exported file");

    public static final Setting<Optional<Long>> EXPORT_KEEP_DAYS = new Setting<>(
            "export_keep_days",
            optionalLong(36_500),
            "Days after which an export is removed; without it, exports stay");

    public static final List<Setting<?>> ALL = List.of(
            DSN,
            DESCRIPTION,
            QUERY_MAX_ROWS,
            QUERY_TIMEOUT,
            SNAPSHOT_MAX_ROWS,
            SNAPSHOT_TIMEOUT,
            ALLOW_WRITE,
            WRITE_TIMEOUT,
            QUERY_MAX_CHARS,
            PASSWORD_FILE,
            CREDENTIALS,
            MAX_CONCURRENT_QUERIES,
            MAX_SCAN_ROWS,
            DESTRUCTIVE,
            EXPORT_DIR,
            EXPORT_MAX_BYTES,
            EXPORT_KEEP_DAYS);

    private ProfileSettings() {}
}
