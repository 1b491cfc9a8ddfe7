package io.clickhousex.config.dsn;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.core.UserException;
import java.util.Optional;

/** Splits a DSN. No error quotes the text, because in a broken one any piece may be part of the password. */
public final class DsnParser {
    private DsnParser() {}

    static Dsn parse(String text, Environment environment) {
        if (isEmbedded(text)) {
            return EmbeddedDsn.parse(text.strip(), environment);
        }
        String[] schemeAndRest = text.strip().split("://", 2);
        boolean secureScheme = isSecure(schemeAndRest.length == 2 ? schemeAndRest[0] : "");
        String[] locationAndQuery = schemeAndRest[1].split("\\?", 2);
        String[] authorityAndPath = locationAndQuery[0].split("/", 2);
        String path = authorityAndPath.length == 2 ? authorityAndPath[1] : "";
        // Read by the book, user:1/x@host would send a piece of the password to a host called "user".
        if (text.contains("#") || path.contains("@")) {
            throw PercentEncoding.ambiguous();
        }
        DsnQuery query = new DsnQuery(locationAndQuery.length == 2 ? locationAndQuery[1] : "");
        DsnAuthority authority = DsnAuthority.parse(authorityAndPath[0]);
        boolean secure = query.flag("secure").orElse(false) || secureScheme;
        return new Dsn(
                secure,
                authority.host(),
                authority.port().orElse(secure ? 8443 : 8123),
                DsnQuery.requireOneLine(
                        "user", either(authority.user(), query, "user").orElse("default")),
                either(authority.password(), query, "password").orElse(""),
                either(database(path), query, "database"),
                ConnectionOptions.read(query, secure, environment),
                query.settings(),
                Optional.empty());
    }

    public static boolean isEmbedded(String text) {
        return text.strip().regionMatches(true, 0, EmbeddedDsn.SCHEME, 0, EmbeddedDsn.SCHEME.length());
    }

    private static boolean isSecure(String scheme) {
        return switch (NameRules.fold(scheme)) {
            case "http", "clickhouse" -> false;
            case "https", "clickhouses" -> true;
            default ->
                throw new UserException(
                        "The DSN must start with http://, https://, clickhouse://, clickhouses:// or chdb://.");
        };
    }

    private static Optional<String> database(String path) {
        String name = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
        if (name.contains("/")) {
            throw new UserException(
                    "The DSN's path is more than a database name. Give a proxy's prefix as proxy_path.");
        }
        return name.isEmpty()
                ? Optional.empty()
                : Optional.of(DsnQuery.requireOneLine("database", PercentEncoding.decode(name)));
    }

    /** A part may stand in its own place or among the options. */
    private static Optional<String> either(Optional<String> inPlace, DsnQuery query, String name) {
        Optional<String> option = query.text(name);
        if (inPlace.isPresent() && option.isPresent() && !inPlace.equals(option)) {
            throw DsnQuery.givenTwice(name);
        }
        return inPlace.or(() -> option);
    }
}
