package io.clickhousex.config.dsn;

import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.config.input.ScalarParsers;
import io.clickhousex.core.UserException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code user:password@host:port}. {@link URI} cannot read it: it refuses underscores, and its errors quote. */
record DsnAuthority(Optional<String> user, Optional<String> password, String host, Optional<Integer> port) {
    private static final Pattern ADDRESS = Pattern.compile("(?:\\[([0-9A-Fa-f:.]++)]|([\\w.-]++))(?::([^:]*+))?");

    static DsnAuthority parse(String text) {
        // No host holds an @, so earlier ones belong to the login.
        int at = text.lastIndexOf('@');
        String[] login = text.substring(0, Math.max(at, 0)).split(":", 2);
        Matcher address = ADDRESS.matcher(text.substring(at + 1));
        if (!address.matches() || (address.group(1) != null && !isIpv6(address.group(1)))) {
            throw new UserException(
                    "The host is missing or not valid. Give one name or address, and put IPv6 in [brackets].");
        }
        return new DsnAuthority(
                decoded(login[0]),
                decoded(login.length > 1 ? login[1] : ""),
                address.group(address.group(1) != null ? 1 : 2),
                Optional.ofNullable(address.group(3))
                        .filter(port -> !port.isEmpty())
                        .map(DsnAuthority::port));
    }

    static String address(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static Optional<String> decoded(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(PercentEncoding.decode(text));
    }

    private static int port(String text) {
        return ScalarParsers.positive(text)
                .filter(port -> port <= 65_535)
                .orElseThrow(() ->
                        new UserException("The port is not a number from 1 to 65535. Write user:password@host:port."))
                .intValue();
    }

    private static boolean isIpv6(String literal) {
        try {
            return new URI("http://[" + literal + "]").getHost() != null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return host;
    }
}
