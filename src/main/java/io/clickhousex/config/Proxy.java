package io.clickhousex.config;

import io.clickhousex.core.Failure;
import java.util.Optional;

/** An HTTP proxy. {@code host} has no IPv6 brackets. */
public record Proxy(String host, int port, Optional<String> user, Optional<String> password) {
    static Proxy parse(String option, String url) {
        String text = url.replaceFirst("(?i)^http://", "").replaceFirst("/$", "");
        String mend = " Write " + option + " as http://user:password@host:port.";
        if (text.contains("://")) {
            throw new Failure("Only plain HTTP proxies are supported." + mend);
        }
        try {
            Authority authority = Authority.parse(text);
            return new Proxy(authority.host(), authority.port().orElse(80), authority.user(), authority.password());
        } catch (Failure e) {
            throw new Failure("The proxy's address is not valid." + mend);
        }
    }

    @Override
    public String toString() {
        return Authority.address(host, port);
    }
}
