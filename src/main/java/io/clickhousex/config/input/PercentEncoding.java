package io.clickhousex.config.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.UserException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Encodes and decodes the parts of a DSN. A plus stays a plus, and so does a percent sign that starts no escape. */
public final class PercentEncoding {
    private static final Pattern BARE_PERCENT = Pattern.compile("%(?![0-9A-Fa-f]{2})");
    private static final char UNDECODED = 0xFFFD;

    private PercentEncoding() {}

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** The same, but a path stays readable. */
    public static String encodePath(String path) {
        return encode(path).replace("%2F", "/");
    }

    public static String decode(String text) {
        String decoded =
                URLDecoder.decode(BARE_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), UTF_8);
        if (decoded.indexOf(UNDECODED) >= 0) {
            throw new UserException("The DSN is not UTF-8 once decoded. Write a percent sign as %25.");
        }
        return decoded;
    }

    /** For a DSN whose parts cannot be told apart. Any of them may then be a piece of the password. */
    public static UserException ambiguous() {
        return new UserException("The DSN has a reserved character inside one of its parts."
                + " Percent-encode it: @ is %40, / is %2F, ? is %3F, # is %23 and & is %26.");
    }
}
