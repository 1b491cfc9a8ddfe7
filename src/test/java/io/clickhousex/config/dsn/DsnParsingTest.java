package io.clickhousex.config.dsn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.ConfigLoader;
import io.clickhousex.core.UserException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DsnParsingTest {
    @ParameterizedTest
    @CsvSource({
        "http://h, http://h:8123",
        "clickhouse://h/, http://h:8123",
        "HTTPS://h:, https://h:8443",
        "clickhouses://h/db/, https://h:8443/db",
        "clickhouse://h?secure=true, https://h:8443",
        "https://h?secure=false, https://h:8443",
        "http://my_host.test:65535/db/?, http://my_host.test:65535/db",
        "http://[::1], http://[::1]:8123",
        "https://u:p@[2001:db8::ff]:443/db, https://[2001:db8::ff]:443/db",
        "http://h/%E8%A1%A8, http://h:8123/表",
        "http://h?database=db, http://h:8123/db",
    })
    void readsTheAddress(String text, String expected) {
        assertThat(Dsn.parse(text)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "http://h, default, ''",
        "http://u@h, u, ''",
        "http://:p@h, default, p",
        "http://admin%40org:p%23ss%3F@h, admin@org, p#ss?",
        "http://a+b:c+d@h, a+b, c+d",
        "http://me@org:p@s:s@h, me@org, p@s:s",
        "http://u:100%@h, u, 100%",
        "http://u:%2541@h, u, %41",
        "http://u:pä%C3%9F@h, u, päß",
        "http://h?username=me@org&password=a+b%26, me@org, a+b&",
    })
    void readsTheLogin(String text, String user, String password) {
        assertThat(Dsn.parse(text)).returns(user, Dsn::user).returns(password, Dsn::password);
    }

    @Test
    void anyEncodedPasswordSurvives() {
        Random random = new Random(1);
        int[] alphabet = "ab1 @:/?#&=%+[]\\\"'é表😀".codePoints().toArray();
        for (int round = 0; round < 500; round++) {
            int[] picked = random.ints(1 + random.nextInt(12), 0, alphabet.length)
                    .map(index -> alphabet[index])
                    .toArray();
            String password = new String(picked, 0, picked.length);
            String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");

            assertThat(Dsn.parse("http://u:" + encoded + "@h/db").password()).isEqualTo(password);
        }
    }

    @Test
    void readsEveryOption(@TempDir Path home) {
        Dsn dsn = Dsn.parse(
                "https://h?connect_timeout=0.5&send_receive_timeout=90&Verify=yes&ca_cert=~/ca.pem&client_cert=c.pem"
                        + "&client_cert_key=k.pem&tls_mode=STRICT&server_host_name=real.test&proxy_path=/a/b/"
                        + "&http_proxy=unused.test&https_proxy=http://u:p@proxy.test:3128/&role=r1&role=r2"
                        + "&access_token=t&compress=zstd&client_name=my%20app",
                ConfigLoader.environment(home, Map.of()));

        assertThat(dsn.settings()).isEmpty();
        assertThat(dsn.options())
                .isEqualTo(new ConnectionOptions(
                        Optional.of(Duration.ofMillis(500)),
                        Optional.of(Duration.ofSeconds(90)),
                        true,
                        Optional.of(home.resolve("ca.pem")),
                        Optional.of(Path.of("c.pem")),
                        Optional.of(Path.of("k.pem")),
                        Optional.of(TlsMode.STRICT),
                        Optional.of("real.test"),
                        Optional.of("a/b"),
                        Optional.of(new HttpProxy("proxy.test", 3128, Optional.of("u"), Optional.of("p"))),
                        List.of("r1", "r2"),
                        Optional.of("t"),
                        Optional.of(true),
                        Optional.of("my app")));
    }

    @Test
    void optionsHaveSafeDefaults() {
        assertThat(Dsn.parse("https://h").options().verify()).isTrue();
        assertThat(Dsn.parse("https://h?verify=").options().verify()).isTrue();
        assertThat(Dsn.parse("https://h?verify=off").options().verify()).isFalse();
        assertThat(Dsn.parse("https://h?client_cert=c.pem").options().tlsMode()).contains(TlsMode.MUTUAL);
        assertThat(Dsn.parse("http://h?http_proxy=p.test").options().proxy().orElseThrow())
                .hasToString("p.test:80");
    }

    @Test
    void unknownOptionsBecomeClickHouseSettings() {
        assertThat(Dsn.parse("http://h?max_threads=4&&log_comment=a+b%26c=d&SQL_tenant=")
                        .settings())
                .containsExactly(entry("max_threads", "4"), entry("log_comment", "a+b&c=d"), entry("SQL_tenant", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h:8123                             | must start with
            tcp://h:9000                       | must start with
            jdbc:clickhouse://h                | must start with
            http://                            | host is missing
            http://u:p@/db                     | host is missing
            http://a,b                         | one name or address
            http://::1                         | [brackets]
            http://[1:2]                       | [brackets]
            http://h:0                         | port
            http://h:65536                     | port
            http://u:password                  | port
            http://u:p#ss@h                    | Percent-encode
            http://u:12/34@h                   | Percent-encode
            http://u:12?a=b@h                  | Percent-encode
            http://u:%FF@h                     | %25
            http://u%0A@h                      | control character
            http://h/a/b                       | proxy_path
            http://h?secure                    | name=value
            http://h?secure=maybe              | secure must be
            https://h?verify=flase             | verify must be
            http://h?connect_timeout=0         | connect_timeout must be
            http://h?compress=fast             | compress must be
            http://h?ca_cert=c                 | needs https
            https://h?ca_cert=c&verify=0       | verify=true
            http://h?client_cert=c             | needs https
            https://h?client_cert_key=k        | needs client_cert
            https://h?tls_mode=proxy           | needs client_cert
            https://h?client_cert=c&tls_mode=x | mutual, proxy or strict
            http://h?http_proxy=socks5://p     | plain HTTP proxies
            http://u:p@h?access_token=t        | Keep one
            http://u@h?user=v                  | user twice
            http://h?a=1&a=2                   | a setting twice
            http://h?query=SELECT%201          | single request
            http://h?param_x=1                 | single request
            """)
    void aBrokenDsnNamesItsCause(String text, String cause) {
        assertThatThrownBy(() -> Dsn.parse(text))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cause);
    }
}
