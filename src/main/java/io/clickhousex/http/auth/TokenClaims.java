package io.clickhousex.http.auth;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** What an issuer says of a token, in a JWT or in answer to introspection. Providers spell the same facts differently. */
public record TokenClaims(Map<String, Object> claims) {
    /** Only an access token says what it is for, or which client holds it. */
    private static final List<String> OF_ACCESS =
            List.of("scope", "scp", "client_id", "cid", "appid", "azpacr", "idtyp", "gty");

    private static final List<String> OF_SIGN_IN = List.of("auth_time", "amr", "acr", "sid", "tid", "roles");

    public VerifiedIdentity identity(String issuer, String subject) {
        // Entra has no email_verified, and vouches for the address's domain instead.
        boolean verified = Stream.of("email_verified", "xms_edov")
                .anyMatch(name -> "true".equals(String.valueOf(claims.get(name))));
        Stream<String> ofRealm =
                claims.get("realm_access") instanceof Map<?, ?> realm ? texts(realm.get("roles")) : Stream.empty();
        return new VerifiedIdentity(
                new Requester.Subject(issuer, subject),
                text("email").filter(address -> verified),
                named("groups").collect(toSet()),
                Stream.concat(named("roles"), ofRealm).collect(toSet()));
    }

    /** Entra gives an application {@code roles} where it gives a person {@code scp}. */
    Set<String> scopes() {
        Stream<String> words = Stream.of("scope", "scp")
                .flatMap(name -> texts(claims.get(name)))
                .flatMap(text -> Stream.of(text.split(" ", -1)));
        return Stream.concat(words, texts(claims.get("roles"))).collect(toSet());
    }

    List<String> audiences() {
        return texts(claims.get("aud")).toList();
    }

    Optional<String> text(String name) {
        return claims.get(name) instanceof String text && !text.isEmpty() ? Optional.of(text) : Optional.empty();
    }

    /** In seconds since 1970. */
    Optional<Long> time(String name) {
        return Optional.ofNullable(claims.get(name)).map(value -> (long) NumberUtils.toDouble(value.toString()));
    }

    /**
     * False for an ID token or a refresh token. No standard claim marks those, and an ID token's audience is a client
     * id, which at Entra is also the audience of that application's access tokens.
     *
     * @param isTyped whether a JWT's header says that it is an access token
     */
    boolean isAccessToken(boolean isTyped) {
        List<String> kinds = Stream.of("typ", "token_use", "token_type")
                .flatMap(name -> text(name).stream())
                .toList();
        if (kinds.stream().anyMatch(kind -> kind.matches("(?i)(id|refresh|offline|logout)([-_ ]?token)?"))) {
            return false;
        }
        if (isTyped || kinds.stream().anyMatch(kind -> kind.matches("(?i)bearer|access(_token)?"))) {
            return true;
        }
        if (hasAny(List.of("nonce", "at_hash", "c_hash"))) {
            return false;
        }
        boolean mayNameClient = audiences().stream().anyMatch(audience -> !audience.contains(":"));
        boolean isForItsHolder = text("azp").filter(audiences()::contains).isPresent();
        return hasAny(OF_ACCESS) || !mayNameClient || (text("azp").isPresent() ? !isForItsHolder : !hasAny(OF_SIGN_IN));
    }

    private boolean hasAny(List<String> names) {
        return names.stream().anyMatch(name -> claims.get(name) != null);
    }

    /** Also under a namespace, as in {@code cognito:groups} or Auth0's {@code https://example.com/groups}. */
    private Stream<String> named(String name) {
        return claims.keySet().stream()
                .filter(key -> key.matches("(cognito:|https?://.*/)?" + name))
                .flatMap(key -> texts(claims.get(key)));
    }

    private static Stream<String> texts(@Nullable Object claim) {
        Stream<?> items = claim instanceof List<?> list ? list.stream() : Stream.ofNullable(claim);
        return items.filter(String.class::isInstance).map(String.class::cast);
    }
}
