package io.clickhousex.setup.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.input.Environment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedAddressTest {
    private static final Environment NONE = new Environment(Map.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            db                                  | http://db:8123
            ` "db:8124/shop" `                  | http://db:8124/shop
            'https://db/'                       | https://db:8443
            db:8443                             | https://db:8443
            db:443/shop                         | https://db:443/shop
            db:18443                            | http://db:18443
            [::1]:8123                          | http://[::1]:8123
            a.eu-west-1.aws.clickhouse.cloud    | https://a.eu-west-1.aws.clickhouse.cloud:8443
            reader:secret@db                    | http://db:8123
            db?http_proxy=http://proxy:3128     | http://db:8123
            https://db?ca_cert=~/ca.pem         | https://db:8443
            chdb://?files=/data                 | /data
            """)
    void anAddressMayBeTypedInManyWays(String typed, String shown) {
        assertThat(TypedAddress.parse(typed, NONE)).hasToString(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ~/data/              | /home/ana/data
            /R&D 100%+?          | /R&D 100%+?
            `/Q1\\ \\(old\\) `  | /Q1 (old)
            '/my données'        | /my données
            """)
    void aFolderMayBeTypedOrDroppedOnTheTerminal(String typed, String folder) {
        assertThat(TypedAddress.parse(typed, new Environment(Map.of("HOME", "/home/ana"))))
                .hasToString(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"p@ss:/?#&%41+$1\\", " spaces ", "pässwörd表😀", "${HOME}", "\"quoted\"", ""})
    void aLoginArrivesAsItWasTyped(String password) {
        Dsn dsn = Dsn.parse(TypedAddress.parse("old@db/shop?role=a", NONE).withLogin("me@example.com", password), NONE);
        assertThat(List.of(dsn.user(), dsn.password(), dsn.toString()))
                .containsExactly("me@example.com", password, "http://db:8123/shop");
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://db?ca_cert=ca.pem", "chdb://?files=.", "chdb://./data"})
    void aPathThatDependsOnTheFolderIsRefused(String typed) {
        assertThatThrownBy(() -> TypedAddress.parse(typed, NONE)).hasMessageContaining("each path in full");
    }
}
