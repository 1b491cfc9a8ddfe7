package io.clickhousex.config;

import static io.clickhousex.config.setting.ProfileSettings.DSN;
import static io.clickhousex.config.setting.ProfileSettings.PASSWORD_FILE;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.DsnParser;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.dsn.UnexpandedVariables;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.SmallFile;
import io.clickhousex.config.setting.LoginMode;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.RawValue;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.config.setting.SettingValues;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One ClickHouse connection with its caps. */
public final class Profile {
    public static final String DEFAULT_NAME = "default";
    private static final String DEFAULT_DSN = "http://default:@localhost:8123/default";
    private static final String BUILT_IN = "built in";

    private final String name;
    private final SettingValues values;
    private final ConnectionOverride override;
    private final List<Path> closed;

    Profile(String name, SettingValues values) {
        this(name, values, ConnectionOverride.NONE, List.of());
    }

    private Profile(String name, SettingValues values, ConnectionOverride override, List<Path> closed) {
        this.closed = closed;
        this.override = override;
        this.name = name;
        this.values = values;
    }

    /** A profile made in code, from fields spelt as in {@code config.json}. */
    public static Profile of(String name, Map<String, String> fields) {
        if (!NameRules.isProfile(name)) {
            throw new IllegalArgumentException("Not a profile name: " + NameRules.shown(name));
        }
        Map<Setting<?>, RawValue> given = new HashMap<>();
        fields.forEach((key, text) -> {
            Setting<?> setting = Setting.find(ProfileSettings.ALL, key)
                    .orElseThrow(() -> new IllegalArgumentException("Not a profile field: " + NameRules.shown(key)));
            if (!text.isBlank()) {
                given.put(setting, new RawValue(text.strip(), BUILT_IN));
            }
        });
        return new Profile(NameRules.fold(name), new SettingValues(given, Environment.ofProcess()));
    }

    public String name() {
        return name;
    }

    /** Whether some source gave a DSN, usable or not. */
    public boolean isConfigured() {
        return values.givenIn(DSN).isPresent();
    }

    public <T> T get(Setting<T> setting) {
        return values.get(setting);
    }

    /** The file or the variable that set the value in force, or "default". */
    public String source(Setting<?> setting) {
        return values.source(setting);
    }

    /**
     * Reads {@code password_file} anew each time.
     *
     * @throws UserException when the DSN is missing or broken, or the password cannot be read
     */
    public Dsn dsn() {
        Dsn dsn = override.login().isPresent() ? parseDsn() : withPasswordFile(parseDsn());
        return override.isEmpty() ? dsn : dsn.with(override);
    }

    /** The same profile on another connection. Its caps, and whether it may write, stay. */
    public Profile with(ConnectionOverride other) {
        return new Profile(name, values, other, closed);
    }

    /** The same, with one field set as if a user had typed it. */
    public Profile with(Setting<?> field, String text) {
        return new Profile(name, values.with(field, new RawValue(text, BUILT_IN)), override, closed);
    }

    /** The same embedded profile, with these real paths shut to its reads. */
    public Profile closing(List<Path> folders) {
        return new Profile(name, values, override, List.copyOf(folders));
    }

    /** An override takes the place of any timeout, up to that one's ceiling. */
    public Duration timeout(Setting<Integer> setting) {
        if (override.timeout().isEmpty()) {
            return Duration.ofSeconds(get(setting));
        }
        long seconds = Math.max(1, override.timeout().get().toSeconds());
        return Duration.ofSeconds(values.with(setting, new RawValue(Long.toString(seconds), BUILT_IN))
                .get(setting));
    }

    public ConnectionOverride override() {
        return override;
    }

    public boolean allowsWrites() {
        return get(ProfileSettings.ALLOW_WRITE) && allowsFreeSql();
    }

    public boolean allowsFreeSql() {
        return get(ProfileSettings.FREE_SQL);
    }

    /** Whether any field of the team's knowledge is set. */
    public boolean hasTeamContext() {
        return get(ProfileSettings.CONTEXT).isPresent()
                || !get(ProfileSettings.VIEW_TOOLS).isEmpty()
                || !allowsFreeSql();
    }

    boolean readsFiles() {
        try {
            return isEmbedded() && dsn().embedded().flatMap(EmbeddedDsn::files).isPresent();
        } catch (UserException broken) {
            return false;
        }
    }

    /** The names of the other profiles to which its rows may go. */
    public List<String> sharesWith() {
        return get(ProfileSettings.SHARE_WITH).stream()
                .map(NameRules::fold)
                .distinct()
                .toList();
    }

    public boolean logsInAsCaller() {
        return get(ProfileSettings.CREDENTIALS) == LoginMode.CALLER;
    }

    public boolean mapsRoles() {
        return get(ProfileSettings.ROLE_MAP).isPresent();
    }

    /** What {@code role_map} gives a caller, which is nothing for one who has not signed in. */
    public List<String> rolesOf(Requester requester) {
        return get(ProfileSettings.ROLE_MAP)
                .flatMap(map -> requester.identity().map(map::rolesOf))
                .orElse(List.of());
    }

    boolean isRejected(Setting<?> setting) {
        return values.isRejected(setting);
    }

    private Dsn withPasswordFile(Dsn dsn) {
        try {
            requireUsable(PASSWORD_FILE);
            return get(PASSWORD_FILE)
                    .map(SmallFile::password)
                    .map(dsn::withPassword)
                    .orElse(dsn);
        } catch (UserException cause) {
            throw unusable(PASSWORD_FILE, cause);
        }
    }

    /** Whether the DSN starts with {@code chdb://}. It may yet be broken. */
    public boolean isEmbedded() {
        return DsnParser.isEmbedded(get(DSN).orElse(""));
    }

    public Environment environment() {
        return values.environment();
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>(values.warnings(ProfileSettings.ALL, "profile '" + name + "'"));
        try {
            if (!values.isRejected(DSN)) {
                parseDsn().settings().keySet().stream()
                        .filter(Dsn.OVERRULED::contains)
                        .forEach(setting -> warnings.add(source(DSN) + ": " + setting + " in the dsn of profile '"
                                + name + "' is ignored. The profile's fields set readonly, timeouts and caps."));
            }
            if (get(DSN).filter(UnexpandedVariables::isPlainlyIn).isPresent()) {
                warnings.add(UnexpandedVariables.explain(source(DSN) + ": the dsn of profile '" + name + "'"));
            }
        } catch (UserException broken) {
            warnings.add(broken.getMessage());
        }
        return warnings;
    }

    private Dsn parseDsn() {
        Optional<String> text = get(DSN);
        if (!isConfigured() && !name.equals(DEFAULT_NAME)) {
            throw new UserException(
                    "Profile '" + name + "' has no dsn. Set it in config.json or in " + DSN.variable(name) + ".");
        }
        try {
            requireUsable(DSN);
            Dsn dsn = Dsn.parse(text.orElse(DEFAULT_DSN), values.environment());
            if (dsn.embedded().isPresent() && dsn.embedded().get().isConfined() && allowsWrites()) {
                throw new UserException("files cannot confine a profile with allow_write, as a write can store a view"
                        + " that reads any file. Turn allow_write off, or use files=/.");
            }
            if (!closed.isEmpty() && allowsWrites()) {
                throw new UserException(
                        "Over HTTP, an embedded profile with allow_write would show each caller the others' snapshots"
                                + " and exports. Turn allow_write off.");
            }
            return dsn.closing(closed);
        } catch (UserException cause) {
            boolean unexpanded = text.filter(UnexpandedVariables::mayBeIn).isPresent();
            throw unusable(DSN, unexpanded ? cause.after(UnexpandedVariables.explain("It")) : cause);
        }
    }

    /** Taking the default here would connect to another server, or with another password. */
    private void requireUsable(Setting<?> setting) {
        if (values.isRejected(setting)) {
            throw new UserException("It is not " + setting.type().expected() + ".");
        }
    }

    private UserException unusable(Setting<?> setting, UserException cause) {
        String fault = "Profile '" + name + "' cannot use its " + setting.key();
        return new UserException(
                words -> fault + " (" + values.givenIn(setting).orElse("default") + "). " + cause.messageIn(words),
                words -> fault + ". Tell the server's operator.");
    }

    @Override
    public String toString() {
        return "Profile[" + name + "]";
    }
}
