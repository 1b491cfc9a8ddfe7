package io.clickhousex.http.signin;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Nonce;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.VerifiedIdentity;
import java.net.URI;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The provider that knows the people. Each method throws a {@link ProviderFault} if it cannot be asked. */
interface IdentityProvider {
    /** The secrets of one visit to the provider. */
    record Visit(String state, String verifier, String nonce) {
        static Visit random() {
            return new Visit(new State().getValue(), new CodeVerifier().getValue(), new Nonce().getValue());
        }
    }

    record Vouched(VerifiedIdentity identity, ProviderGrant grant) {}

    /** What the provider will be asked for. */
    Scope scopes();

    URI signInPage(Visit visit);

    /** Whether the {@code iss} of an answer to a visit, or its absence, fits this provider (RFC 9207). */
    boolean sent(@Nullable Issuer named);

    /** Throws an {@link OAuthRefusal} if the provider does not accept the code. */
    Vouched redeem(AuthorizationCode code, Visit visit);

    /**
     * Asks again who the person is, and throws an {@link OAuthRefusal} if the provider no longer accepts them.
     *
     * @param rotated takes new tokens at once, as the old ones may be void even if a later step fails
     */
    Vouched renew(Vouched earlier, Consumer<ProviderGrant> rotated);

    /** Only a client that the provider accepts gets as far as having a code refused. */
    default void checkClient() {
        try {
            redeem(new AuthorizationCode(), Visit.random());
        } catch (OAuthRefusal expected) {
            return;
        }
        throw new ProviderFault("The provider accepted a code that it never issued.");
    }

    static IdentityProvider of(SignInSettings settings, SSLContext tls) {
        ProviderCalls calls = new ProviderCalls(settings, tls);
        return settings.kind() == SignInProvider.GITHUB
                ? new GitHubProvider(settings, calls)
                : new OpenIdProvider(settings, calls);
    }
}
