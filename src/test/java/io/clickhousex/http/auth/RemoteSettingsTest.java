package io.clickhousex.http.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.http.RemoteServer;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteSettingsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AUTH_TOKEN=secret;AUTH_DISABLED=true                     | exactly one
            AUTH_TOKEN=secret;OAUTH_ISSUER=https://id.test           | exactly one
            AUTH_DISABLED=false                                      | exactly one
            AUTH_TOKEN=secret;AUTH_DISABLED=nope                     | http_auth_disabled is not true/false
            AUTH_TOKEN=Bearer secret                                 | without the word Bearer
            AUTH_TOKEN=secret;AUTH_HEADER=X-Key: secret              | not a header's name
            AUTH_DISABLED=true;AUTH_HEADER=X-Key                     | does nothing without
            AUTH_TOKEN=secret;OAUTH_WRITE_SCOPE=write                | does nothing without
            AUTH_TOKEN=secret;OAUTH_SCOPE=read                       | nearest is MCP_CLICKHOUSE_HTTP_OAUTH_SCOPES
            AUTH_TOKEN=secret;PORT=65536                             | http_port is not a port
            AUTH_TOKEN=secret;MAX_CALLS=0                            | http_max_calls is not a positive
            AUTH_TOKEN=secret;HOST=0.0.0.0                           | needs MCP_CLICKHOUSE_HTTP_ALLOWED_HOSTS
            AUTH_TOKEN=secret;HOST=::                                | needs MCP_CLICKHOUSE_HTTP_ALLOWED_HOSTS
            AUTH_TOKEN=secret;ALLOWED_HOSTS=a.test,*                 | entry 2 is not valid
            AUTH_TOKEN=secret;ALLOWED_HOSTS=https://a.test           | entry 1 is not valid
            AUTH_TOKEN=secret;ALLOWED_ORIGINS=https://a.test/        | with no path
            AUTH_TOKEN=secret;TRUSTED_PROXIES=proxy.test             | no name, * or /0
            AUTH_TOKEN=secret;PUBLIC_URL=https://me:secret@a.test    | not a plain URL
            AUTH_TOKEN=secret;TLS_CERT=~/absent.pem                  | MCP_CLICKHOUSE_HTTP_TLS_CERT:
            AUTH_TOKEN=secret;TLS_KEY=~/absent.pem                   | MCP_CLICKHOUSE_HTTP_TLS_KEY:
            OAUTH_ISSUER=https://id.test                             | needs an audience
            AUTH_TOKEN=secret;OAUTH_ADVERTISED_SCOPES=read           | does nothing without
            AUTH_TOKEN=secret;OAUTH_JWKS_URL=https://id.test/keys    | exactly one
            OAUTH_JWKS_URL=http://id.test/keys;OAUTH_AUDIENCE=a      | must start with https://
            OAUTH_JWT_KEY=secret;OAUTH_AUDIENCE=a                    | not a PEM public key
            OAUTH_JWT_KEY=secret;OAUTH_AUDIENCE=a;OAUTH_JWT_ALGORITHM=HS256 | at least 32
            OAUTH_ISSUER=https://id.test;OAUTH_AUDIENCE=a;OAUTH_JWT_ALGORITHM=HS256 | JWT_KEY
            OAUTH_ISSUER=https://id.test;OAUTH_AUDIENCE=a;OAUTH_JWT_ALGORITHM=none  | such as RS256
            OAUTH_INTROSPECTION_URL=https://id.test;OAUTH_AUDIENCE=a | needs MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_ID
            OAUTH_ISSUER=https://id.test;OAUTH_AUDIENCE=a;OAUTH_CLIENT_ID=me | does nothing without
            OAUTH_ISSUER=http://id.test;OAUTH_AUDIENCE=a             | must start with https://
            OAUTH_ISSUER=https://id.test;OAUTH_AUDIENCE=a;OAUTH_WRITE_SCOPE=a b | A scope is ASCII
            AUTH_TOKEN=secret;OAUTH_ALLOW=@a.test                    | does nothing without
            AUTH_TOKEN=secret;OAUTH_PROVIDER=okta                    | http_oauth_provider is not one of
            OAUTH_ISSUER=https://id.test;OAUTH_AUDIENCE=a;OAUTH_ALLOW=, | http_oauth_allow is not a list
            OAUTH_ISSUER=https://id.test;OAUTH_AUDIENCE=a;OAUTH_REDIRECT_URIS=https://a.test | does nothing without
            OAUTH_PROVIDER=github;OAUTH_ALLOW=a;OAUTH_CLIENT_ID=a;OAUTH_CLIENT_SECRET=secret;PUBLIC_URL=https://a.test;OAUTH_AUDIENCE=a | this server issues the tokens
            OAUTH_PROVIDER=google                                    | List who may enter
            OAUTH_PROVIDER=github                                    | List who may enter
            OAUTH_PROVIDER=oidc;OAUTH_ISSUER=https://accounts.google.com | List who may enter
            OAUTH_PROVIDER=oidc                                      | needs MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER
            OAUTH_PROVIDER=entra;OAUTH_ISSUER=https://id.test/common/v2.0 | your own tenant
            OAUTH_PROVIDER=github;OAUTH_ALLOW=a;OAUTH_CLIENT_ID=a    | needs MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_SECRET
            OAUTH_PROVIDER=github;OAUTH_ALLOW=a;OAUTH_CLIENT_ID=a;OAUTH_CLIENT_SECRET=secret | needs MCP_CLICKHOUSE_HTTP_PUBLIC_URL
            OAUTH_PROVIDER=github;OAUTH_ALLOW=a;OAUTH_CLIENT_ID=a;OAUTH_CLIENT_SECRET=secret;PUBLIC_URL=http://a.test | must start with https://
            OAUTH_PROVIDER=github;OAUTH_ALLOW=a;OAUTH_CLIENT_ID=a;OAUTH_CLIENT_SECRET=secret;PUBLIC_URL=https://a.test;AUTH_DISABLED=true | exactly one
            """)
    void refusesToStartWithUnsafeOrContradictorySettings(String settings, String cause) {
        Map<String, String> variables = new HashMap<>();
        for (String setting : settings.split(";", -1)) {
            variables.put("MCP_CLICKHOUSE_HTTP_" + setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        assertRefused(load(variables), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"server": {"oauth_scopes": "read"                      | Invalid JSON
            {"server": {"tls_certificate": "a.pem"}}                | unknown field 'tls_certificate'
            {"server": {"allowed_hosts": {"a": 1}}}                 | http_allowed_hosts is not a list
            {"profiles": {"default": {"rolemap": {"a": "b"}}}}      | The nearest is role_map
            {"profiles": {"default": {"role_map": ["a"]}}}          | role_map of profile 'default' is not a map
            {"profiles": {}, "http": {"tls_cert": "a.pem"}}         | unknown key 'http'
            {"profiles": {"default": {"tls_cert": "a.pem"}}}        | unknown field 'tls_cert'
            """)
    void refusesAConfigFileThatIsOnlyPartlyValid(String json, String cause) throws IOException {
        write(json);
        assertRefused(load(Map.of()).with(ServerSettings.HTTP_AUTH_TOKEN, "secret"), cause);
    }

    @Test
    void refusesAVariableWhoseNameLacksHttp() {
        assertRefused(load(Map.of("MCP_CLICKHOUSE_TLS_CERT", "a.pem")), "nearest is MCP_CLICKHOUSE_HTTP_TLS_CERT");
    }

    @Test
    void saysThatThePortIsTaken() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Config config = load(Map.of("MCP_CLICKHOUSE_HTTP_PORT", String.valueOf(taken.getLocalPort())));
            assertRefused(config.with(ServerSettings.HTTP_AUTH_TOKEN, "secret"), "Cannot listen on port");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"port", "http_port", "PORT"})
    void aFileKeyMayLeaveOutTheHttpPrefix(String key) throws IOException {
        write("{\"server\": {\"" + key + "\": 9001}}");
        assertThat(load(Map.of()).warnings()).isEmpty();
        assertThat(Config.load(new Environment(Map.of("HOME", home.toString())), Optional.empty())
                        .get(ServerSettings.HTTP_PORT))
                .isEqualTo(9001);
    }

    @Test
    void aSpecificBindAddressIsTheOnlyAllowedHost() {
        AllowList hosts = AllowList.hosts(
                load(Map.of("MCP_CLICKHOUSE_HTTP_HOST", "192.0.2.7")), InetAddresses.forString("192.0.2.7"));
        assertThat(List.of("192.0.2.7:8000", "192.0.2.70:8000", "localhost:8000"))
                .filteredOn(hosts::allows)
                .containsExactly("192.0.2.7:8000");
    }

    private static void assertRefused(Config config, String cause) {
        assertThatThrownBy(() -> {
                    try (Gateways gateways = new Gateways(config)) {
                        Toolbox none = Toolbox.of("", List.of());
                        RemoteServer.start(config, none, gateways, patience -> {})
                                .stop();
                    }
                })
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    private void write(String json) throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve(".config/mcp-clickhousex")).resolve("config.json"), json);
    }

    private Config load(Map<String, String> given) {
        Map<String, String> variables = new HashMap<>(Map.of("HOME", home.toString(), "MCP_CLICKHOUSE_HTTP_PORT", "0"));
        variables.putAll(given);
        return Config.load(new Environment(variables), Optional.empty());
    }
}
