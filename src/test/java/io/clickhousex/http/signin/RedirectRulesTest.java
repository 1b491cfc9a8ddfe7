package io.clickhousex.http.signin;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedirectRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://localhost:*          | http://localhost:3000/back             | true
            http://localhost:*          | http://localhost:80@evil.test/back     | false
            http://localhost:*          | https://host.test/back                 | false
            https://*.example.com/*     | https://a.example.com/x/y              | true
            https://*.example.com/*     | https://evil.test/.example.com/        | false
            https://*.example.com       | https://a.example.com.evil.test/       | false
            https://host.test/back      | https://host.test/back2                | false
            https://host.test/back/*    | https://host.test/back/../open         | false
            http://*                    | http://host.test/back                  | false
            cursor://anysphere.*        | cursor://anysphere.cursor-mcp/callback | true
            """)
    void aListReplacesTheUsualRule(String listed, URI uri, boolean allowed) {
        assertThat(RedirectRules.of(List.of(listed)).allows(uri)).isEqualTo(allowed);
    }
}
