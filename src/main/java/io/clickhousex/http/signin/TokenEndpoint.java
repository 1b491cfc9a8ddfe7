package io.clickhousex.http.signin;

import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import io.clickhousex.core.Json;
import io.clickhousex.http.signin.TokenSealer.Purpose;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Issues, renews and revokes this server's own tokens. */
record TokenEndpoint(
        SignInSettings settings,
        TokenSealer sealer,
        ClientRegistry clients,
        IdentityProvider provider,
        SessionStore sessions) {
    record Code(String session, String redirect, String challenge) {}

    record Refresh(String session, int turn) {}

    /** The identity stays in the session, so that a token is short however many groups its person has. */
    record Access(String session, List<String> scopes) {}

    HTTPResponse issue(HTTPRequest http) throws ParseException {
        TokenRequest request = ServletMessages.parse(http, TokenRequest::parse);
        String client = clients.authenticate(request.getClientAuthentication(), request.getClientID());
        settings.checkResources(request.getResources());
        SignInSession session;
        if (request.getAuthorizationGrant() instanceof AuthorizationCodeGrant grant) {
            session = redeem(grant, client).nextTurn();
        } else if (request.getAuthorizationGrant() instanceof RefreshTokenGrant grant) {
            Refresh token = sealer.open(Purpose.REFRESH, grant.getRefreshToken().getValue(), Refresh.class)
                    .orElseThrow(
                            () -> OAuthRefusal.signInAgain("The refresh token has expired, or is not this server's."));
            session = renew(take(token.session(), token.turn(), client)).nextTurn();
        } else {
            throw new OAuthRefusal(OAuth2Error.UNSUPPORTED_GRANT_TYPE, "Use one of " + ClientRegistry.GRANTS + ".");
        }
        sessions.release(session);
        // A refresh may ask for less than the person allowed, but never gets more.
        List<String> scopes = request.getScope() == null
                ? session.scopes()
                : session.scopes().stream()
                        .filter(settings.grantable(request.getScope().toStringList())::contains)
                        .toList();
        return new AccessTokenResponse(new Tokens(
                        new BearerAccessToken(
                                sealer.seal(Purpose.ACCESS, new Access(session.id(), scopes)),
                                Purpose.ACCESS.seconds(),
                                scopes.isEmpty() ? null : Scope.parse(scopes)),
                        new RefreshToken(sealer.seal(Purpose.REFRESH, new Refresh(session.id(), session.turn())))))
                .toHTTPResponse();
    }

    /** RFC 7009. Either token ends the whole sign-in, and an unknown one is no error. */
    HTTPResponse revoke(HTTPRequest http) throws ParseException {
        TokenRevocationRequest request = ServletMessages.parse(http, TokenRevocationRequest::parse);
        String client = clients.authenticate(request.getClientAuthentication(), request.getClientID());
        String token = request.getToken().getValue();
        sealer.open(Purpose.REFRESH, token, Refresh.class)
                .map(Refresh::session)
                .or(() -> sealer.open(Purpose.ACCESS, token, Access.class).map(Access::session))
                .flatMap(sessions::find)
                .filter(session -> session.client().equals(client))
                .ifPresent(sessions::end);
        return new HTTPResponse(200);
    }

    /** The proofs come first, so that somebody who has only seen a code can neither use it up nor end its sign-in. */
    private SignInSession redeem(AuthorizationCodeGrant grant, String client) {
        Code code = sealer.open(Purpose.CODE, grant.getAuthorizationCode().getValue(), Code.class)
                .orElseThrow(() -> OAuthRefusal.signInAgain("The code has expired, or is not this server's."));
        if (grant.getCodeVerifier() == null
                || !CodeChallenge.compute(CodeChallengeMethod.S256, grant.getCodeVerifier())
                        .getValue()
                        .equals(code.challenge())) {
            throw OAuthRefusal.signInAgain("The code_verifier is missing or wrong.");
        }
        // OAuth 2.1 lets a client leave it out here.
        if (grant.getRedirectionURI() != null
                && !grant.getRedirectionURI().toString().equals(code.redirect())) {
            throw OAuthRefusal.signInAgain("The redirect_uri is not the one that the code was sent to.");
        }
        return take(code.session(), 0, client);
    }

    private SignInSession take(String id, int turn, String client) {
        SignInSession session = sessions.find(id)
                .filter(found -> found.client().equals(client))
                .orElseThrow(() -> OAuthRefusal.signInAgain("This sign-in has ended, or is another client's."));
        if (turn < session.turn()) {
            // Either this sender or the earlier one is a thief, and there is no telling which.
            sessions.end(session);
            System.err.println("Warning: a code or refresh token was used twice, so a sign-in of "
                    + Json.write(session.person().subject().name()) + " was ended.");
        } else if (sessions.take(id, turn)) {
            return session;
        }
        throw OAuthRefusal.signInAgain("This code or refresh token was used before.");
    }

    /** A refusal ends the sign-in. After an outage, the same refresh token may be tried again. */
    private SignInSession renew(SignInSession session) {
        AtomicReference<SignInSession> latest = new AtomicReference<>(session);
        try {
            IdentityProvider.Vouched person = provider.renew(
                    new IdentityProvider.Vouched(session.identity(), session.grant()),
                    rotated -> latest.set(session.with(session.identity(), rotated)));
            if (!person.identity().subject().equals(session.identity().subject())) {
                throw OAuthRefusal.signInAgain("The provider now names somebody else.");
            }
            settings.checkAdmitted(person.identity());
            return session.with(person.identity(), person.grant());
        } catch (OAuthRefusal refusal) {
            sessions.end(session);
            throw refusal;
        } catch (ProviderFault fault) {
            sessions.release(Objects.requireNonNull(latest.get()));
            throw fault;
        }
    }
}
