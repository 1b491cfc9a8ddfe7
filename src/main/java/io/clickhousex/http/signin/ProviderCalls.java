package io.clickhousex.http.signin;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import io.clickhousex.core.Json;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;

/** The requests that every kind of provider gets. */
record ProviderCalls(SignInSettings settings, SSLContext tls) {
    private static final int TIMEOUT_MILLIS = 10_000;

    /** The errors that concern the person or the grant. The last three are GitHub's. */
    private static final Set<String> REFUSALS = Set.of(
            "invalid_grant",
            "access_denied",
            "interaction_required",
            "consent_required",
            "login_required",
            "unauthorized",
            "bad_verification_code",
            "bad_refresh_token",
            "unverified_user_email");

    private static final Set<String> BAD_CLIENT =
            Set.of("invalid_client", "unauthorized_client", "incorrect_client_credentials");

    AuthorizationRequest.Builder signInRequest(URI endpoint, Scope scopes, IdentityProvider.Visit visit) {
        return new AuthorizationRequest.Builder(ResponseType.CODE, settings.clientId())
                .endpointURI(endpoint)
                .redirectionURI(settings.endpoint(SignInSettings.CALLBACK))
                .scope(scopes)
                .state(new State(visit.state()))
                .codeChallenge(new CodeVerifier(visit.verifier()), CodeChallengeMethod.S256);
    }

    AuthorizationGrant grant(AuthorizationCode code, IdentityProvider.Visit visit) {
        return new AuthorizationCodeGrant(
                code, settings.endpoint(SignInSettings.CALLBACK), new CodeVerifier(visit.verifier()));
    }

    AccessTokenResponse tokens(URI endpoint, boolean basic, AuthorizationGrant grant) {
        ClientAuthentication proof = basic
                ? new ClientSecretBasic(settings.clientId(), settings.clientSecret())
                : new ClientSecretPost(settings.clientId(), settings.clientSecret());
        HTTPResponse response =
                send(new TokenRequest.Builder(endpoint, proof, grant).build().toHTTPRequest());
        try {
            // GitHub reports errors with status 200.
            ErrorObject error = ErrorObject.parse(response.getBodyAsJSONObject());
            if (error.getCode() == null) {
                return AccessTokenResponse.parse(response);
            }
            if (BAD_CLIENT.contains(error.getCode()) || response.getStatusCode() == 401) {
                throw new ProviderFault("The provider refused this server (" + error.getCode() + "). Check "
                        + HTTP_OAUTH_CLIENT_ID.variable() + " and " + HTTP_OAUTH_CLIENT_SECRET.variable()
                        + ", which may have expired.");
            }
            if (REFUSALS.contains(error.getCode())) {
                throw OAuthRefusal.signInAgain("The provider does not accept this sign-in (" + error.getCode() + ").");
            }
            throw new ProviderFault(endpoint + " answered " + error.getCode() + ".");
        } catch (ParseException e) {
            // Its message could quote a token.
            throw new ProviderFault(endpoint + " answered with status " + response.getStatusCode() + " and no tokens.");
        }
    }

    /** Asks about the person whose token this is. */
    JsonNode ask(URI url, ProviderGrant grant) {
        HTTPRequest request = new HTTPRequest(HTTPRequest.Method.GET, url);
        request.setAuthorization(new BearerAccessToken(grant.accessToken()).toAuthorizationHeader());
        HTTPResponse response = send(request);
        if (response.getStatusCode() == 401) {
            throw OAuthRefusal.signInAgain("The provider no longer accepts this sign-in.");
        }
        return json(url, response);
    }

    JsonNode get(URI url) {
        return json(url, send(new HTTPRequest(HTTPRequest.Method.GET, url)));
    }

    private static JsonNode json(URI url, HTTPResponse response) {
        if (response.getStatusCode() != 200) {
            throw new ProviderFault(url + " answered with status " + response.getStatusCode() + ".");
        }
        try {
            return Json.MAPPER.readTree(Objects.requireNonNullElse(response.getBody(), ""));
        } catch (JsonProcessingException e) {
            throw new ProviderFault(url + " did not answer with JSON.");
        }
    }

    private HTTPResponse send(HTTPRequest request) {
        request.setAccept("application/json");
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setFollowRedirects(false);
        request.setSSLSocketFactory(tls.getSocketFactory());
        try {
            return request.send();
        } catch (IOException e) {
            throw new ProviderFault("Cannot reach " + request.getURI() + ". " + e
                    + (e instanceof SSLHandshakeException
                            ? ". If its certificate is from a private authority, name that in SSL_CERT_FILE."
                            : ""));
        }
    }
}
