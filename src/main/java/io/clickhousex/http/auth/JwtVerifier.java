package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWKS_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_ALGORITHM;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_KEY;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.airlift.security.pem.PemReader;
import io.clickhousex.config.Config;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.WebUrl;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.text.ParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLSocketFactory;

/** Verifies the signatures of one issuer's JWTs. */
final class JwtVerifier {
    private static final JOSEObjectType ACCESS_TOKEN = new JOSEObjectType("at+jwt");
    private static final JOSEObjectType ACCESS_TOKEN_IN_FULL = new JOSEObjectType("application/at+jwt");

    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final BooleanSupplier hasKeys;

    private JwtVerifier(JWSKeySelector<SecurityContext> keys, BooleanSupplier hasKeys) {
        this.hasKeys = hasKeys;
        processor.setJWSKeySelector(keys);
        processor.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, ACCESS_TOKEN, ACCESS_TOKEN_IN_FULL, null));
        // IssuedTokens judges the claims, for opaque tokens too.
        processor.setJWTClaimsSetVerifier(null);
    }

    /** Nothing if the settings lead to no key. */
    static Optional<JwtVerifier> of(Config config, SSLSocketFactory tls) {
        Set<JWSAlgorithm> algorithms = algorithms(config);
        Optional<URI> jwksUrl = WebUrl.protectedUrl(config, HTTP_OAUTH_JWKS_URL);
        if (config.get(HTTP_OAUTH_JWT_KEY).isPresent()) {
            if (jwksUrl.isPresent()) {
                throw new UserException(words -> "Set either " + HTTP_OAUTH_JWT_KEY.variable(words) + " or "
                        + HTTP_OAUTH_JWKS_URL.variable(words) + ".");
            }
            Key key = fixedKey(
                    config.get(HTTP_OAUTH_JWT_KEY).get(), algorithms.iterator().next());
            return Optional.of(new JwtVerifier(
                    (header, context) -> algorithms.contains(header.getAlgorithm()) ? List.of(key) : List.of(),
                    () -> true));
        }
        if (JWSAlgorithm.Family.HMAC_SHA.containsAll(algorithms)) {
            throw new UserException(
                    words -> "An HS algorithm needs its key in " + HTTP_OAUTH_JWT_KEY.variable(words) + ".");
        }
        return jwksUrl.map(url -> IssuerKeys.at(url, tls))
                .or(() -> WebUrl.of(config, HTTP_OAUTH_ISSUER)
                        .flatMap(plain -> WebUrl.protectedUrl(config, HTTP_OAUTH_ISSUER))
                        .map(issuer -> IssuerKeys.of(issuer, tls)))
                .map(keys -> new JwtVerifier(
                        new JWSVerificationKeySelector<>(algorithms, keys.cached()), keys::isReachable));
    }

    /** Nimbus meets some JSON, such as a header of {@code null}, with an unchecked exception. */
    static Optional<SignedJWT> parse(String token) {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            return Optional.ofNullable(jwt.getJWTClaimsSet()).map(claims -> jwt);
        } catch (ParseException | RuntimeException notJwt) {
            return Optional.empty();
        }
    }

    static boolean isTypedAsAccessToken(SignedJWT jwt) {
        return Stream.of(ACCESS_TOKEN, ACCESS_TOKEN_IN_FULL)
                .anyMatch(type -> type.equals(jwt.getHeader().getType()));
    }

    /** Throws the refusal that a token would get if they cannot be had. */
    void fetchKeys() {
        try {
            if (processor.getJWSKeySelector() instanceof JWSVerificationKeySelector<SecurityContext> published) {
                published.getJWKSource().get(new JWKSelector(new JWKMatcher.Builder().build()), null);
            }
        } catch (KeySourceException e) {
            throw HttpRefusal.forNow(503, "The issuer's keys cannot be fetched.");
        }
    }

    TokenClaims verify(SignedJWT jwt, Function<String, HttpRefusal> invalid) {
        try {
            JWTClaimsSet claims = processor.process(jwt, null);
            if (claims.getExpirationTime() == null) {
                throw invalid.apply("The token lacks exp. Have the provider add it.");
            }
            return new TokenClaims(claims.toJSONObject());
        } catch (BadJOSEException | JOSEException e) {
            if (e instanceof KeySourceException && !hasKeys.getAsBoolean()) {
                throw HttpRefusal.forNow(503, "The issuer's keys cannot be fetched. Retry, or see the server's log.");
            }
            throw invalid.apply("The token is not an access token signed by a key of the issuer. Get a new one.");
        }
    }

    /** HMAC only where it is named, or a public key could be taken for its secret. */
    private static Set<JWSAlgorithm> algorithms(Config config) {
        Set<JWSAlgorithm> usual = new HashSet<>(JWSAlgorithm.Family.RSA);
        usual.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        Optional<JWSAlgorithm> named =
                config.get(HTTP_OAUTH_JWT_ALGORITHM).map(name -> JWSAlgorithm.parse(name.toUpperCase(Locale.ROOT)));
        if (named.isPresent() && !usual.contains(named.get()) && !JWSAlgorithm.Family.HMAC_SHA.contains(named.get())) {
            throw new UserException(words -> HTTP_OAUTH_JWT_ALGORITHM.variable(words)
                    + " is not known. Name one such as RS256, ES256 or HS256.");
        }
        return named.map(Set::of).orElse(usual);
    }

    private static Key fixedKey(String text, JWSAlgorithm algorithm) {
        if (JWSAlgorithm.Family.HMAC_SHA.contains(algorithm)) {
            int least = Integer.parseInt(algorithm.getName().substring(2)) / Byte.SIZE;
            if (text.getBytes(UTF_8).length < least || text.startsWith("-----BEGIN")) {
                throw new UserException(words -> "For " + algorithm + ", " + HTTP_OAUTH_JWT_KEY.variable(words)
                        + " must be at least " + least + " random characters, and no PEM key.");
            }
            return new SecretKeySpec(text.getBytes(UTF_8), "HMAC");
        }
        try {
            // A variable often has \n in place of each line break.
            return PemReader.loadPublicKey(text.replace("\\n", "\n"));
        } catch (GeneralSecurityException | RuntimeException e) {
            throw new UserException(words -> HTTP_OAUTH_JWT_KEY.variable(words)
                    + " is not a PEM public key. Give an RSA or EC one, or name an HS algorithm in "
                    + HTTP_OAUTH_JWT_ALGORITHM.variable(words) + ".");
        }
    }
}
