package io.clickhousex.http.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import io.clickhousex.http.exchange.HttpRefusal;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Verifies one issuer's access tokens. */
final class JwtVerifier {
    private static final Duration KEYS_LAST = Duration.ofMinutes(5);
    private static final Duration KEYS_LAST_IN_OUTAGE = Duration.ofHours(1);
    private static final Duration WAIT_FOR_KEYS = Duration.ofSeconds(15);

    /** A token that names an unknown key causes a fetch, but only twice in this time. */
    private static final Duration FETCH_INTERVAL = Duration.ofSeconds(5);

    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final IssuerKeys keys;

    record Grant(String subject, Set<String> scopes) {}

    JwtVerifier(URI issuer, List<String> audiences) {
        keys = new IssuerKeys(issuer);
        // No HMAC, whose key would be the public one.
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                algorithms,
                JWKSourceBuilder.create(keys)
                        .cache(KEYS_LAST.toMillis(), WAIT_FOR_KEYS.toMillis())
                        .refreshAheadCache(false)
                        .rateLimited(FETCH_INTERVAL.toMillis())
                        .outageTolerant(KEYS_LAST_IN_OUTAGE.toMillis())
                        .build()));
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                new HashSet<>(audiences),
                new JWTClaimsSet.Builder().issuer(issuer.toString()).build(),
                null,
                null));
    }

    /** The causes given to {@code invalid} quote nothing of the token. */
    Grant verify(String token, Function<String, HttpRefusal> invalid) {
        try {
            JWTClaimsSet claims = processor.process(parse(token), null);
            if (claims.getExpirationTime() == null
                    || claims.getSubject() == null
                    || claims.getSubject().isEmpty()) {
                throw invalid.apply("The token lacks exp or sub. Have the provider add them.");
            }
            return new Grant(claims.getSubject(), scopes(claims));
        } catch (ParseException e) {
            throw invalid.apply("The token is not a signed JWT. Have the provider issue one for this audience.");
        } catch (ExpiredJWTException e) {
            throw invalid.apply("The token has expired. Get a new one.");
        } catch (BadJWTException e) {
            throw invalid.apply(
                    "The token has another issuer or audience, or is not valid yet. Get one for this server.");
        } catch (BadJOSEException | JOSEException e) {
            if (e instanceof KeySourceException && !keys.isReachable()) {
                throw HttpRefusal.forNow(503, "The issuer's keys cannot be fetched. Retry, or see the server's log.");
            }
            throw invalid.apply("The token is not an access token signed by a key of the issuer. Get a new one.");
        }
    }

    /** Nimbus meets some JSON, such as a header of {@code null}, with an unchecked exception. */
    private static SignedJWT parse(String token) throws ParseException {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            Objects.requireNonNull(jwt.getJWTClaimsSet());
            return jwt;
        } catch (RuntimeException malformed) {
            throw new ParseException("Not a JWT", 0);
        }
    }

    /** Providers use either claim, as words or as an array. */
    private static Set<String> scopes(JWTClaimsSet claims) {
        Set<String> scopes = new HashSet<>();
        for (String name : List.of("scope", "scp")) {
            if (claims.getClaim(name) instanceof String words) {
                scopes.addAll(List.of(words.split(" ", -1)));
            } else if (claims.getClaim(name) instanceof List<?> items) {
                items.forEach(item -> scopes.add(String.valueOf(item)));
            }
        }
        return scopes;
    }
}
