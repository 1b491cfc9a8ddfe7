package io.clickhousex.clickhouse.login;

import io.clickhousex.core.UserException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version such as {@code 24.8.14.39}, or "unknown" where the login cannot ask. */
public record ServerVersion(String text) {
    static final ServerVersion UNKNOWN = new ServerVersion("unknown");
    private static final Pattern NUMBERS = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

    public void require(int major, int minor, String feature) {
        if (isBefore(major, minor)) {
            throw new UserException(feature + " needs ClickHouse " + major + "." + minor + ", and this server is "
                    + text + ". Leave it out.");
        }
    }

    /** An unknown version is not taken for an old one. */
    public boolean isBefore(int major, int minor) {
        Matcher numbers = NUMBERS.matcher(text);
        return numbers.lookingAt()
                && Integer.parseInt(numbers.group(1)) * 10_000 + Integer.parseInt(numbers.group(2))
                        < major * 10_000 + minor;
    }
}
