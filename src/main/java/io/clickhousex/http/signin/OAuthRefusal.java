package io.clickhousex.http.signin;

import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.OAuth2Error;

/** An error of the protocol. The text gives the cause, then the mend, and quotes no token. */
final class OAuthRefusal extends RuntimeException {
    private final ErrorObject kind;

    OAuthRefusal(ErrorObject kind, String text) {
        super(text, null, false, false);
        this.kind = kind;
    }

    /** The host must start a new sign-in. */
    static OAuthRefusal signInAgain(String cause) {
        return new OAuthRefusal(OAuth2Error.INVALID_GRANT, cause + " Sign in again.");
    }

    /** The cause is the operator's business, and goes to the log only. */
    static OAuthRefusal unavailable(String cause) {
        System.err.println("Warning: sign-in is not working. " + cause.replaceAll("\\p{Cc}", " "));
        return new OAuthRefusal(
                OAuth2Error.TEMPORARILY_UNAVAILABLE,
                "Sign-in is not working just now. Retry, or see the server's log.");
    }

    boolean isPassing() {
        return kind.equals(OAuth2Error.TEMPORARILY_UNAVAILABLE);
    }

    ErrorObject error() {
        // OAuth answers 400 to a refusal, whatever status Nimbus gives its kind in a redirect.
        int status = isPassing() ? 503 : kind.equals(OAuth2Error.INVALID_CLIENT) ? 401 : 400;
        return new ErrorObject(kind.getCode(), ErrorObject.removeIllegalChars(getMessage()), status);
    }
}
