package io.clickhousex.config;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.SmallFile;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.RawValue;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.config.setting.SettingValues;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.core.UserException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The profiles and the server's settings, merged field by field from the file and the variables. */
public final class Config {
    /** Adds the set {@code schema}. A variable in a host's entry would overrule the sets that the user names later. */
    public static final String SCHEMA_PROPERTY = "mcp.clickhouse.schema";

    private final Map<String, Profile> profiles = new LinkedHashMap<>();
    private final SettingValues server;
    private final List<String> warnings;
    private final List<String> doubts;

    private Config(List<Profile> given, SettingValues server, List<String> sourceWarnings, List<String> doubts) {
        this.doubts = List.copyOf(doubts);
        this.server = server;
        Map<String, Profile> byName = new TreeMap<>();
        given.forEach(profile -> byName.put(profile.name(), profile));
        profiles.put(
                Profile.DEFAULT_NAME,
                new Profile(Profile.DEFAULT_NAME, new SettingValues(Map.of(), server.environment())));
        profiles.putAll(byName);
        if (given.stream().anyMatch(profile -> !profile.allowsFreeSql())) {
            // The built-in DSN may lead to the very server that another profile shields.
            profiles.computeIfPresent(
                    Profile.DEFAULT_NAME,
                    (name, usual) -> usual.isConfigured() ? usual : usual.with(ProfileSettings.FREE_SQL, "false"));
        }
        List<String> all = new ArrayList<>(sourceWarnings);
        profiles.values().forEach(profile -> all.addAll(profile.warnings()));
        for (Profile profile : profiles.values()) {
            if (!profiles.keySet().containsAll(profile.sharesWith())) {
                // No warning repeats a value, which may be a misplaced secret.
                all.add(profile.source(ProfileSettings.SHARE_WITH) + ": share_with of profile '" + profile.name()
                        + "' has a name that is no profile. The profiles are " + String.join(", ", profiles.keySet())
                        + ".");
            }
        }
        all.addAll(server.warnings(ServerSettings.ALL, "the server"));
        warnings = List.copyOf(all);
    }

    /**
     * Reads the named file, or else the one in the home folder, and then the variables.
     *
     * @throws UserException when the named file cannot be read or parsed
     */
    public static Config load(Environment environment, Optional<Path> namedFile) {
        return merge(
                namedFile.isPresent() ? readNamed(namedFile.get(), environment) : readUsual(environment), environment);
    }

    /** The file that is read unless another is named. */
    public static Path usualFile(Environment environment) {
        return environment.home().resolve(".config/mcp-clickhousex/config.json");
    }

    /** What the file may hold beyond plain JSON. */
    public static JsonReadFeature[] jsonLiberties() {
        return new JsonReadFeature[] {
            JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS,
            JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
            JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES
        };
    }

    /** The variables alone, whatever the home folder holds. */
    public static Config ofVariables(Environment environment) {
        return merge(new ConfigSource(), environment);
    }

    private static Config merge(ConfigSource merged, Environment environment) {
        merged.overrideWith(VariableSource.read(environment));
        List<Profile> profiles = new ArrayList<>();
        merged.profiles()
                .forEach((name, fields) -> profiles.add(new Profile(name, new SettingValues(fields, environment))));
        return new Config(
                profiles, new SettingValues(merged.server(), environment), merged.warnings(), merged.doubts());
    }

    /** These profiles, and {@code default} if it is not among them. */
    public static Config of(List<Profile> profiles) {
        return new Config(profiles, new SettingValues(Map.of(), new Environment(Map.of())), List.of(), List.of());
    }

    /** The same, with one of {@link ServerSettings} set as if a user had typed it. */
    public Config with(Setting<?> serverSetting, String text) {
        return new Config(profiles(), server.with(serverSetting, new RawValue(text, "built in")), List.of(), doubts);
    }

    /** The same, with each profile changed. */
    public Config withProfiles(UnaryOperator<Profile> change) {
        return new Config(profiles().stream().map(change).toList(), server, List.of(), doubts);
    }

    /** The value of one of {@link ServerSettings}. */
    public <T> T get(Setting<T> serverSetting) {
        return server.get(serverSetting);
    }

    /** Whether a remote server takes tokens that an OAuth provider has issued. */
    public boolean takesIssuedTokens() {
        return Stream.of(
                        ServerSettings.HTTP_OAUTH_ISSUER,
                        ServerSettings.HTTP_OAUTH_JWKS_URL,
                        ServerSettings.HTTP_OAUTH_JWT_KEY,
                        ServerSettings.HTTP_OAUTH_INTROSPECTION_URL)
                .anyMatch(setting -> get(setting).isPresent());
    }

    /** Whether this server sends people to a provider itself. */
    public boolean signsIn() {
        return get(ServerSettings.HTTP_OAUTH_PROVIDER) != SignInProvider.NONE;
    }

    /** Whether a user set one of {@link ServerSettings}, even to a value that cannot be used. */
    public boolean isGiven(Setting<?> serverSetting) {
        return server.givenIn(serverSetting).isPresent();
    }

    /** Those asked for, and those that {@code setup} or a profile implies. */
    public Set<Toolset> toolsets() {
        Set<Toolset> toolsets = new HashSet<>(get(ServerSettings.TOOLSETS));
        if (Boolean.getBoolean(SCHEMA_PROPERTY) || profiles().stream().anyMatch(Profile::readsFiles)) {
            toolsets.add(Toolset.SCHEMA);
        }
        return toolsets;
    }

    public Path snapshotDir() {
        return get(ServerSettings.SNAPSHOT_DIR)
                .orElse(server.environment().cacheDir().resolve("snapshots"));
    }

    /** For a profile without {@code export_dir}. */
    public Path usualExportDir() {
        return server.environment().cacheDir().resolve("exports");
    }

    public Path exportDir(Profile profile) {
        return profile.get(ProfileSettings.EXPORT_DIR).orElseGet(this::usualExportDir);
    }

    /** {@code default} first, then by name. */
    public List<Profile> profiles() {
        return List.copyOf(profiles.values());
    }

    /** The profile of that name in any case, or {@code default} for no name. */
    public Profile profile(@Nullable String name) {
        String wanted = name == null || name.isBlank() ? Profile.DEFAULT_NAME : NameRules.fold(name);
        Profile profile = profiles.get(wanted);
        if (profile == null) {
            throw new UserException("Unknown profile '" + NameRules.shown(wanted) + "'. Use one of: "
                    + String.join(", ", profiles.keySet()) + ".");
        }
        return profile;
    }

    /** One line for each thing that was clamped, defaulted, skipped or unknown. None holds a secret. */
    public List<String> warnings() {
        return warnings;
    }

    /** What a remote server must not start with: a skipped file, a misspelt name, or a value that was rejected. */
    public List<String> httpFaults() {
        List<String> faults = new ArrayList<>(doubts);
        ServerSettings.HTTP.stream()
                .filter(server::isRejected)
                .forEach(setting -> faults.add(server.givenIn(setting).orElseThrow() + ": " + setting.key() + " is not "
                        + setting.type().expected() + "."));
        profiles.values().stream()
                .filter(profile -> profile.isRejected(ProfileSettings.ROLE_MAP))
                .forEach(profile ->
                        faults.add(profile.source(ProfileSettings.ROLE_MAP) + ": role_map of profile '" + profile.name()
                                + "' is not " + ProfileSettings.ROLE_MAP.type().expected() + "."));
        return faults;
    }

    private static ConfigSource readNamed(Path typed, Environment environment) {
        Path file = typed.startsWith("~") ? environment.path(typed.toString()) : typed;
        try {
            return read(file);
        } catch (UserException cause) {
            throw new UserException("Cannot use " + file + ". " + cause.getMessage());
        }
    }

    private static ConfigSource readUsual(Environment environment) {
        Path file = usualFile(environment);
        ConfigSource nothing = new ConfigSource();
        try {
            return Files.notExists(file) ? nothing : read(file);
        } catch (UserException cause) {
            nothing.doubt(file.toString(), "skipped. " + cause.getMessage());
            return nothing;
        }
    }

    private static ConfigSource read(Path file) {
        return JsonSource.read(SmallFile.read(file), file.toString());
    }
}
