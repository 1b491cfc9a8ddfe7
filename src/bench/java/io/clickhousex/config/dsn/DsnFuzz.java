package io.clickhousex.config.dsn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.net.URLEncoder;
import java.util.Map;

/** Jazzer's target: any text is a DSN or a {@link UserException}, no message shows the password, and an encoded one survives. */
public final class DsnFuzz {
    private static final Environment ENVIRONMENT = new Environment(Map.of("HOME", "/nowhere"));
    private static final String SECRET = "s3cr3t";

    private DsnFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        check(text, text.contains(SECRET));
        check("http://" + text, text.contains(SECRET));
        check("https://user:" + SECRET + "@host/db?" + text, text.contains(SECRET));

        // The replacement character marks text that was damaged on its way in, and is refused.
        String password = text.replace((char) 0xFFFD, 'é');
        String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");
        assertThat(Dsn.parse("http://user:" + encoded + "@host", ENVIRONMENT).password())
                .isEqualTo(password);
    }

    private static void check(String text, boolean copied) {
        String shown;
        try {
            Dsn dsn = Dsn.parse(text, ENVIRONMENT);
            if (dsn.embedded().isPresent()) {
                // Its engine has no address until it runs.
                assertThat(text.strip()).startsWithIgnoringCase("chdb:");
                assertThat(dsn.port()).isZero();
            } else {
                assertThat(dsn.host()).isNotEmpty();
                assertThat(dsn.port()).isBetween(1, 65_535);
            }
            assertThat(dsn.user() + dsn.database().orElse("")).doesNotContain("\r", "\n");
            shown = dsn.toString();
        } catch (UserException refused) {
            shown = refused.getMessage();
        }
        assertThat(copied || !shown.contains(SECRET)).as(shown).isTrue();
    }
}
