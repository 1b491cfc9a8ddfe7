package io.clickhousex.config.setting;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What holds for the whole server: the keys of {@code config.json}'s {@code server} object. */
public final class ServerSettings {
    /** Filled while the constants below are made, in their order. */
    private static final List<Setting<?>> DECLARED = new ArrayList<>();

    public static final Setting<Set<Toolset>> TOOLSETS = declare(
            "toolsets",
            SettingType.subset(Toolset.class),
            "Further tools: schema, status, export, context, analysis, chart or all");

    public static final Setting<Optional<Path>> SNAPSHOT_DIR = declare(
            "snapshot_dir",
            SettingType.path(),
            "The folder of snapshots, in place of ~/.cache/mcp-clickhousex/snapshots");

    public static final Setting<String> HTTP_HOST =
            declare("http_host", SettingType.text("127.0.0.1"), "The address to listen on");
    public static final Setting<Integer> HTTP_PORT =
            declare("http_port", SettingType.port(8000), "The port; 0 takes a free one");
    public static final Setting<Boolean> HTTP_SSE =
            declare("http_sse", SettingType.flag(), "Also serve the deprecated SSE transport, as `--sse` does");
    public static final Setting<List<String>> HTTP_ALLOWED_HOSTS = declare(
            "http_allowed_hosts",
            SettingType.words(),
            "`Host` values, exact or `host:*`, in place of the bound address");
    public static final Setting<List<String>> HTTP_ALLOWED_ORIGINS =
            declare("http_allowed_origins", SettingType.words(), "Origins of web pages, exact or `scheme://host:*`");
    public static final Setting<List<String>> HTTP_TRUSTED_PROXIES = declare(
            "http_trusted_proxies", SettingType.words(), "Addresses or CIDR networks whose `X-Forwarded-Host` counts");
    public static final Setting<Optional<String>> HTTP_PUBLIC_URL = declare(
            "http_public_url",
            SettingType.text(),
            "The URL that clients are given, such as `https://mcp.example.com/mcp`");
    public static final Setting<Optional<Path>> HTTP_TLS_CERT =
            declare("http_tls_cert", SettingType.path(), "A PEM certificate chain, to serve HTTPS");
    public static final Setting<Optional<Path>> HTTP_TLS_KEY =
            declare("http_tls_key", SettingType.path(), "Its PEM key, unless that is in the certificate's file");
    public static final Setting<Integer> HTTP_MAX_CALLS =
            declare("http_max_calls", SettingType.positiveInt(32, 1_000), "Calls that one caller may have running");
    public static final Setting<Integer> HTTP_CLIENT_TIMEOUT = declare(
            "http_client_timeout_seconds",
            SettingType.positiveInt(75, 3_600),
            "How long a client may be silent, or take to send a body");
    public static final Setting<Optional<String>> HTTP_AUTH_TOKEN =
            declare(new Setting<>("http_auth_token", SettingType.text(), "The bearer token that callers send", true));
    public static final Setting<Optional<String>> HTTP_AUTH_HEADER = declare(
            "http_auth_header", SettingType.text(), "A header that carries that token in place of `Authorization`");
    public static final Setting<Boolean> HTTP_AUTH_DISABLED =
            declare("http_auth_disabled", SettingType.flag(), "Let anyone call");
    public static final Setting<SignInProvider> HTTP_OAUTH_PROVIDER = declare(
            "http_oauth_provider",
            SettingType.choice(SignInProvider.NONE, SignInProvider.NONE),
            "Sign people in through `entra`, `google`, `github` or `oidc`");
    public static final Setting<List<String>> HTTP_OAUTH_PROVIDER_SCOPES = declare(
            "http_oauth_provider_scopes", SettingType.words(), "Further scopes that sign-in asks the provider for");
    public static final Setting<List<String>> HTTP_OAUTH_REDIRECT_URIS = declare(
            "http_oauth_redirect_uris",
            SettingType.words(),
            "The only redirect URIs that hosts may use for sign-in; `*` stands for any text");
    public static final Setting<List<String>> HTTP_OAUTH_ALLOW = declare(
            "http_oauth_allow",
            SettingType.phrases(),
            "Who may enter: addresses, `@domain`, `group:NAME`, `role:NAME` or `org:NAME`");
    public static final Setting<Optional<String>> HTTP_OAUTH_ISSUER = declare(
            "http_oauth_issuer",
            SettingType.text(),
            "The OAuth provider that signs people in, or whose tokens are accepted");
    public static final Setting<Optional<String>> HTTP_OAUTH_AUDIENCE = declare(
            "http_oauth_audience",
            SettingType.text(),
            "The audiences of which they must name one, if not `http_public_url`");
    public static final Setting<List<String>> HTTP_OAUTH_SCOPES =
            declare("http_oauth_scopes", SettingType.words(), "Scopes that every call needs");
    public static final Setting<List<String>> HTTP_OAUTH_ADVERTISED_SCOPES = declare(
            "http_oauth_advertised_scopes",
            SettingType.words(),
            "The names by which hosts ask for those scopes, if they differ");
    public static final Setting<Optional<String>> HTTP_OAUTH_WRITE_SCOPE =
            declare("http_oauth_write_scope", SettingType.text(), "The scope that writes need; it also allows reading");
    public static final Setting<Optional<String>> HTTP_OAUTH_ADVERTISED_WRITE_SCOPE = declare(
            "http_oauth_advertised_write_scope",
            SettingType.text(),
            "The name by which hosts ask for that scope, if it differs");
    public static final Setting<Optional<String>> HTTP_OAUTH_JWKS_URL = declare(
            "http_oauth_jwks_url", SettingType.text(), "Where the issuer's keys are, if its metadata does not say");
    public static final Setting<Optional<String>> HTTP_OAUTH_JWT_KEY = declare(new Setting<>(
            "http_oauth_jwt_key",
            SettingType.text(),
            "The one key of all JWTs: a PEM public key, or a shared secret",
            true));
    public static final Setting<Optional<String>> HTTP_OAUTH_JWT_ALGORITHM = declare(
            "http_oauth_jwt_algorithm",
            SettingType.text(),
            "The only signature to accept, such as `RS256`; a shared secret needs it");
    public static final Setting<Optional<String>> HTTP_OAUTH_INTROSPECTION_URL =
            declare("http_oauth_introspection_url", SettingType.text(), "Where opaque tokens are checked");
    public static final Setting<Optional<String>> HTTP_OAUTH_CLIENT_ID =
            declare("http_oauth_client_id", SettingType.text(), "This server's client id at the provider");
    public static final Setting<Optional<String>> HTTP_OAUTH_CLIENT_SECRET =
            declare(new Setting<>("http_oauth_client_secret", SettingType.text(), "That client's secret", true));

    public static final List<Setting<?>> ALL = List.copyOf(DECLARED);

    /** Those that only {@code --http} reads. */
    public static final List<Setting<?>> HTTP =
            ALL.stream().filter(setting -> setting.key().startsWith("http_")).toList();

    private ServerSettings() {}

    private static <T> Setting<T> declare(String key, SettingType<T> type, String help) {
        return declare(new Setting<>(key, type, help));
    }

    private static <T> Setting<T> declare(Setting<T> setting) {
        DECLARED.add(setting);
        return setting;
    }

    /** In the {@code server} object, a key may leave out {@code http_}. */
    public static Optional<Setting<?>> find(String key) {
        return Setting.find(ALL, key).or(() -> Setting.find(HTTP, "http_" + key.strip()));
    }
}
