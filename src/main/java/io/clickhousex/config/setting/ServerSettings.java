package io.clickhousex.config.setting;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What holds for the whole server: the keys of {@code config.json}'s {@code server} object. */
public final class ServerSettings {
    public static final Setting<Set<Toolset>> TOOLSETS = new Setting<>(
            "toolsets", SettingType.subset(Toolset.class), "Further tools: schema, status, export or all");

    public static final Setting<Optional<Path>> SNAPSHOT_DIR = new Setting<>(
            "snapshot_dir",
            SettingType.path(),
            "The folder of snapshots, in place of ~/.cache/mcp-clickhousex/snapshots");

    public static final Setting<String> HTTP_HOST =
            new Setting<>("http_host", SettingType.text("127.0.0.1"), "The address to listen on");
    public static final Setting<Integer> HTTP_PORT =
            new Setting<>("http_port", SettingType.port(8000), "The port; 0 takes a free one");
    public static final Setting<Boolean> HTTP_SSE =
            new Setting<>("http_sse", SettingType.flag(), "Also serve the deprecated SSE transport, as `--sse` does");
    public static final Setting<List<String>> HTTP_ALLOWED_HOSTS = new Setting<>(
            "http_allowed_hosts",
            SettingType.words(),
            "`Host` values, exact or `host:*`, in place of the bound address");
    public static final Setting<List<String>> HTTP_ALLOWED_ORIGINS = new Setting<>(
            "http_allowed_origins", SettingType.words(), "Origins of web pages, exact or `scheme://host:*`");
    public static final Setting<List<String>> HTTP_TRUSTED_PROXIES = new Setting<>(
            "http_trusted_proxies", SettingType.words(), "Addresses or CIDR networks whose `X-Forwarded-Host` counts");
    public static final Setting<Optional<String>> HTTP_PUBLIC_URL = new Setting<>(
            "http_public_url",
            SettingType.text(),
            "The URL that clients are given, such as `https://mcp.example.com/mcp`");
    public static final Setting<Optional<Path>> HTTP_TLS_CERT =
            new Setting<>("http_tls_cert", SettingType.path(), "A PEM certificate chain, to serve HTTPS");
    public static final Setting<Optional<Path>> HTTP_TLS_KEY =
            new Setting<>("http_tls_key", SettingType.path(), "Its PEM key, unless that is in the certificate's file");
    public static final Setting<Integer> HTTP_MAX_CALLS = new Setting<>(
            "http_max_calls", SettingType.positiveInt(32, 1_000), "Calls that one caller may have running");
    public static final Setting<Integer> HTTP_CLIENT_TIMEOUT = new Setting<>(
            "http_client_timeout_seconds",
            SettingType.positiveInt(75, 3_600),
            "How long a client may be silent, or take to send a body");
    public static final Setting<Optional<String>> HTTP_AUTH_TOKEN =
            new Setting<>("http_auth_token", SettingType.text(), "The bearer token that callers send", true);
    public static final Setting<Optional<String>> HTTP_AUTH_HEADER = new Setting<>(
            "http_auth_header", SettingType.text(), "A header that carries that token in place of `Authorization`");
    public static final Setting<Boolean> HTTP_AUTH_DISABLED =
            new Setting<>("http_auth_disabled", SettingType.flag(), "Let anyone call");
    public static final Setting<Optional<String>> HTTP_OAUTH_ISSUER =
            new Setting<>("http_oauth_issuer", SettingType.text(), "The OAuth provider whose JWTs are accepted");
    public static final Setting<Optional<String>> HTTP_OAUTH_AUDIENCE = new Setting<>(
            "http_oauth_audience", SettingType.text(), "The audience that they must name, if not `http_public_url`");
    public static final Setting<List<String>> HTTP_OAUTH_SCOPES =
            new Setting<>("http_oauth_scopes", SettingType.words(), "Scopes that every call needs");
    public static final Setting<Optional<String>> HTTP_OAUTH_WRITE_SCOPE = new Setting<>(
            "http_oauth_write_scope", SettingType.text(), "The scope that writes need; it also allows reading");

    /** Those that only {@code --http} reads. */
    public static final List<Setting<?>> HTTP = List.of(
            HTTP_HOST,
            HTTP_PORT,
            HTTP_SSE,
            HTTP_ALLOWED_HOSTS,
            HTTP_ALLOWED_ORIGINS,
            HTTP_TRUSTED_PROXIES,
            HTTP_PUBLIC_URL,
            HTTP_TLS_CERT,
            HTTP_TLS_KEY,
            HTTP_MAX_CALLS,
            HTTP_CLIENT_TIMEOUT,
            HTTP_AUTH_TOKEN,
            HTTP_AUTH_HEADER,
            HTTP_AUTH_DISABLED,
            HTTP_OAUTH_ISSUER,
            HTTP_OAUTH_AUDIENCE,
            HTTP_OAUTH_SCOPES,
            HTTP_OAUTH_WRITE_SCOPE);

    public static final List<Setting<?>> ALL =
            Stream.concat(Stream.of(TOOLSETS, SNAPSHOT_DIR), HTTP.stream()).toList();

    private ServerSettings() {}

    /** In the {@code server} object, a key may leave out {@code http_}. */
    public static Optional<Setting<?>> find(String key) {
        return Setting.find(ALL, key).or(() -> Setting.find(HTTP, "http_" + key.strip()));
    }
}
