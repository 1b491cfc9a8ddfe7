package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_AUDIENCE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_INTROSPECTION_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;

import com.google.common.base.Ticker;
import com.nimbusds.jwt.SignedJWT;
import io.clickhousex.clickhouse.tls.ClientTls;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.ScalarParsers;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.WebUrl;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;

/**
 * Admits the tokens that a provider has issued for this server: JWTs by their signature, and others by introspection.
 *
 * @param issuer empty where the keys or the introspection endpoint alone stand for it
 */
record IssuedTokens(
        String issuer, List<String> audiences, Optional<JwtVerifier> jwts, Optional<TokenIntrospection> introspection)
        implements TokenVerifier {
    /** The audience that admits tokens which name none. */
    private static final String NO_AUDIENCE = "none";

    private static final long CLOCK_SKEW_SECONDS = 60;

    static IssuedTokens of(Config config, SystemTrust trust) {
        SSLSocketFactory tls = ClientTls.trusting(trust).getSocketFactory();
        Optional<JwtVerifier> jwts = JwtVerifier.of(config, tls);
        List<String> audiences = config.get(HTTP_OAUTH_AUDIENCE)
                .map(ScalarParsers::list)
                .or(() -> WebUrl.of(config, HTTP_PUBLIC_URL).map(url -> OAuthResourceServer.spellings(url, config)))
                .orElseThrow(
                        () -> new UserException("OAuth needs an audience, or tokens for other services would pass. Set "
                                + HTTP_PUBLIC_URL.variable() + " or " + HTTP_OAUTH_AUDIENCE.variable() + "."));
        if (audiences.contains(NO_AUDIENCE)) {
            System.err.println(
                    "Warning: tokens that name no audience are accepted, though they may have been issued for another service. Set "
                            + HTTP_OAUTH_AUDIENCE.variable() + " to this server's.");
        }
        return new IssuedTokens(
                config.get(HTTP_OAUTH_ISSUER).orElse(""),
                audiences,
                jwts,
                WebUrl.protectedUrl(config, HTTP_OAUTH_INTROSPECTION_URL)
                        .map(url -> new TokenIntrospection(url, config, tls, Ticker.systemTicker())));
    }

    @Override
    public Grant verify(String token, Function<String, HttpRefusal> invalid) {
        Optional<SignedJWT> jwt = jwts.flatMap(verifier -> JwtVerifier.parse(token));
        TokenClaims claims = jwt.isPresent()
                ? jwts.orElseThrow().verify(jwt.get(), invalid)
                : introspection
                        .orElseThrow(
                                () -> invalid.apply(
                                        "The token is not a signed JWT. Have the provider issue one for this audience, or set up introspection."))
                        .ask(token, invalid);
        long now = Instant.now().getEpochSecond();
        if (claims.time("exp")
                .filter(end -> end + (jwt.isPresent() ? CLOCK_SKEW_SECONDS : 0) <= now)
                .isPresent()) {
            throw invalid.apply("The token has expired. Get a new one.");
        }
        if (claims.time("nbf").filter(start -> start - CLOCK_SKEW_SECONDS > now).isPresent()) {
            throw invalid.apply("The token is not valid yet. Check the clocks.");
        }
        // An answer to introspection comes from the issuer itself, and need not name it.
        String named = claims.text("iss").orElse(jwt.isPresent() ? "" : issuer);
        if (!issuer.isEmpty() && !named.equals(issuer)) {
            throw another("issuer", named, issuer, invalid);
        }
        if (Collections.disjoint(audiences, claims.audiences().isEmpty() ? List.of(NO_AUDIENCE) : claims.audiences())) {
            throw another("audience", claims.audiences(), audiences, invalid);
        }
        if (!claims.isAccessToken(jwt.filter(JwtVerifier::isTypedAsAccessToken).isPresent())) {
            throw invalid.apply("The token is an ID token or a refresh token. Send the access token.");
        }
        Stream<String> subjectClaims = jwt.isPresent() ? Stream.of("sub") : Stream.of("sub", "username", "client_id");
        String subject = subjectClaims
                .flatMap(name -> claims.text(name).stream())
                .findFirst()
                .orElseThrow(() -> invalid.apply("The token lacks sub. Have the provider add it."));
        return new Grant(claims.identity(named, subject), claims.scopes());
    }

    @Override
    public Map<String, String> examine() {
        try {
            jwts.ifPresent(JwtVerifier::fetchKeys);
            introspection.ifPresent(
                    endpoint -> endpoint.ask(UUID.randomUUID().toString(), cause -> new HttpRefusal(401, cause)));
        } catch (HttpRefusal refusal) {
            if (refusal.isForNow()) {
                throw new UserException(
                        "The issuer cannot be asked about tokens. The warning on standard error says why.");
            }
        }
        return new TreeMap<>(Map.of(
                "tokens_from",
                issuer.isEmpty() ? "whoever holds the key" : issuer,
                "audience",
                String.join(", ", audiences)));
    }

    /** The issuer has vouched for these values, and they are no secret. Only the operator is told them. */
    private static HttpRefusal another(
            String claim, Object given, Object wanted, Function<String, HttpRefusal> invalid) {
        HttpRefusal refusal = invalid.apply("The token has another " + claim + ". Get one for this server.");
        System.err.println("  Its " + claim + " is " + Json.write(given) + ", and this server accepts "
                + Json.write(wanted) + ".");
        return refusal;
    }
}
