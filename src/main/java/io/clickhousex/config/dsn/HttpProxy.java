package io.clickhousex.config.dsn;

import io.clickhousex.core.UserException;
import java.util.Optional;

/** An HTTP proxy. {@code host} has no IPv6 brackets. */
public record HttpProxy(String host, int port, Optional<String> user, Optional<String> password) {
    static HttpProxy parse(String option, String url) {
        String text = url.replaceFirst("(?i)^http://", "").replaceFirst("/$", "");
        String mend = " Write " + option + " as http://user:password@host:port.";
        if (text.contains("://")) {
            throw new UserException("Only plain HTTP proxies are supported." + mend);
        }
        try {
            DsnAuthority authority = DsnAuthority.parse(text);
            return new HttpProxy(authority.host(), authority.port().orElse(80), authority.user(), authority.password());
        } catch (UserException e) {
            throw new UserException("The proxy's address is not valid." + mend);
        }
    }

    @Override
    public String toString() {
        return DsnAuthority.address(host, port);
    }
}
