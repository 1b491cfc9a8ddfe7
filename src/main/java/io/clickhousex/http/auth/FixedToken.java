package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_HEADER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_TOKEN;

import io.clickhousex.config.Config;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.RequestHeaders;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** One token for everybody. Digests are compared, so the time taken tells neither its text nor its length. */
final class FixedToken implements HttpAuthenticator {
    private static final String USUAL = "Authorization";

    private final String header;
    private final byte[] digest;

    private FixedToken(String header, String token) {
        this.header = header;
        digest = DigestUtils.sha256(token);
    }

    static FixedToken of(Config config) {
        String token = config.get(HTTP_AUTH_TOKEN).orElseThrow();
        if (!token.matches("\\p{Graph}+")) {
            throw new UserException(words -> HTTP_AUTH_TOKEN.variable(words)
                    + " holds a space or a character outside ASCII. Give the token alone, without the word Bearer.");
        }
        String header = config.get(HTTP_AUTH_HEADER).orElse(USUAL);
        if (!header.matches("[\\w-]+")) {
            throw new UserException(
                    HTTP_AUTH_HEADER.variable() + " is not a header's name. Give one such as X-API-Key.");
        }
        return new FixedToken(header, token);
    }

    @Override
    public Requester admit(HttpServletRequest request, String origin) {
        boolean isUsual = header.equalsIgnoreCase(USUAL);
        Optional<String> given = RequestHeaders.bearer(header, request)
                .or(() -> isUsual ? Optional.empty() : RequestHeaders.single(header, request));
        if (given.isEmpty() || !MessageDigest.isEqual(digest, DigestUtils.sha256(given.get()))) {
            throw new HttpRefusal(
                    401,
                    "The token is " + (given.isEmpty() ? "missing" : "wrong") + ". Send " + header + ": "
                            + (isUsual ? "Bearer " : "") + "<token>.",
                    Map.of(
                            "WWW-Authenticate",
                            given.isEmpty()
                                    ? "Bearer realm=\"mcp\""
                                    : "Bearer realm=\"mcp\", error=\"invalid_token\""));
        }
        return new Requester(true, Optional.empty(), true, RequestHeaders.without(header, request));
    }
}
