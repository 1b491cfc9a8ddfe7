package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_ALLOWED_HOSTS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_ALLOWED_ORIGINS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_HOST;

import com.google.common.net.InetAddresses;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.WebUrl;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hosts or origins. An entry is exact, or ends in {@code :*} for any port that is written out. */
record AllowList(List<String> entries) {
    private static final String AUTHORITY = "([a-z0-9_.-]+|\\[[0-9a-f:.]+])(:([0-9]{1,5}|\\*))?";
    private static final Pattern PORT = Pattern.compile(":[0-9]{1,5}$");

    static AllowList hosts(Config config, InetAddress bound) {
        if (!config.get(HTTP_ALLOWED_HOSTS).isEmpty()) {
            return of(config, HTTP_ALLOWED_HOSTS, AUTHORITY, "host, host:port or host:*");
        }
        if (bound.isAnyLocalAddress()) {
            throw new UserException(words -> "Listening on every address needs " + HTTP_ALLOWED_HOSTS.variable(words)
                    + ". List the names that clients use, such as mcp.example.com.");
        }
        List<String> names = new ArrayList<>(
                List.of(InetAddresses.toUriString(bound), config.get(HTTP_HOST).toLowerCase(Locale.ROOT)));
        if (bound.isLoopbackAddress()) {
            names.addAll(List.of("127.0.0.1", "localhost", "[::1]"));
        }
        return new AllowList(
                names.stream().flatMap(name -> Stream.of(name, name + ":*")).toList());
    }

    static AllowList origins(Config config) {
        AllowList listed = of(
                config,
                HTTP_ALLOWED_ORIGINS,
                "[a-z][a-z0-9+.-]*://" + AUTHORITY,
                "scheme://host, scheme://host:port or scheme://host:*, with no path");
        // The consent page of sign-in posts to this server itself.
        Optional<String> own = WebUrl.of(config, ServerSettings.HTTP_PUBLIC_URL)
                .filter(url -> config.signsIn())
                .map(WebUrl::origin);
        return new AllowList(
                Stream.concat(listed.entries.stream(), own.stream()).toList());
    }

    boolean allows(String value) {
        String folded = value.toLowerCase(Locale.ROOT);
        return !folded.contains("*")
                && (entries.contains(folded)
                        || entries.contains(PORT.matcher(folded).replaceFirst(":*")));
    }

    private static AllowList of(Config config, Setting<List<String>> setting, String pattern, String forms) {
        List<String> entries = config.get(setting).stream()
                .map(entry -> entry.toLowerCase(Locale.ROOT))
                .toList();
        for (int i = 0; i < entries.size(); i++) {
            if (!entries.get(i).matches(pattern)) {
                int place = i + 1;
                throw new UserException(
                        words -> setting.variable(words) + ": entry " + place + " is not valid. Write " + forms + ".");
            }
        }
        return new AllowList(entries);
    }
}
