package io.clickhousex.http.auth;

import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.http.exchange.HttpRefusal;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Checks the access tokens of one issuer. */
public interface TokenVerifier {
    record Grant(VerifiedIdentity identity, Set<String> scopes) {}

    /** Where clients get their tokens. It is not a URL if they must be handed one. */
    String issuer();

    /** Asks the issuer whatever can be asked without a token, as {@link HttpAuthenticator#examine} says. */
    Map<String, String> examine();

    /** The causes given to {@code invalid} quote nothing of the token. */
    Grant verify(String token, Function<String, HttpRefusal> invalid);
}
