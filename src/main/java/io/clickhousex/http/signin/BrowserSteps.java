package io.clickhousex.http.signin;

import com.google.common.base.Splitter;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationErrorResponse;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.AuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import io.clickhousex.core.Json;
import io.clickhousex.http.signin.TokenSealer.Purpose;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The person's way from the host, past the consent page, to the provider and back. Until the provider has vouched for
 * them, all that is known travels in the form and in cookies, so a stranger can make us store nothing.
 */
record BrowserSteps(
        SignInSettings settings,
        TokenSealer sealer,
        ClientRegistry clients,
        IdentityProvider provider,
        SessionStore sessions) {
    static final String AUTHORIZE = "/authorize";
    static final String CONSENT = "/consent";

    private static final String BROWSER_COOKIE = "mcp-browser";

    /** Browsers drop a cookie of over 4 KiB without a word. */
    private static final int MAX_COOKIE = 3_900;

    /** What the host asked for. */
    record HostRequest(
            String client, URI redirect, @Nullable String state, String challenge, List<String> scopes) {}

    record Question(HostRequest request, String browser) {}

    record Consented(HostRequest request, IdentityProvider.Visit visit) {}

    /** A fault is shown and not redirected, since anyone can register any site as a client's. */
    HTTPResponse authorize(HTTPRequest http) throws ParseException {
        AuthorizationRequest asked = ServletMessages.parse(http, AuthorizationRequest::parse);
        if (!ResponseType.CODE.equals(asked.getResponseType())
                || !ResponseMode.QUERY.equals(asked.impliedResponseMode())) {
            throw new OAuthRefusal(
                    OAuth2Error.UNSUPPORTED_RESPONSE_TYPE, "The application must ask for a code, in the query.");
        }
        if (!CodeChallengeMethod.S256.equals(asked.getCodeChallengeMethod())
                || !String.valueOf(asked.getCodeChallenge()).matches("[\\w-]{43}")) {
            throw new OAuthRefusal(
                    OAuth2Error.INVALID_REQUEST, "The application must use PKCE, with the code_challenge_method S256.");
        }
        settings.checkResources(asked.getResources());
        ClientRegistry.Client client = clients.find(asked.getClientID());
        HostRequest request = new HostRequest(
                ClientRegistry.digest(asked.getClientID().getValue()),
                clients.redirect(client, asked.getRedirectionURI()),
                asked.getState() == null ? null : asked.getState().getValue(),
                asked.getCodeChallenge().getValue(),
                settings.grantable(
                        asked.getScope() == null ? List.of() : asked.getScope().toStringList()));
        String browser = cookie(http, BROWSER_COOKIE)
                .filter(value -> value.matches("[\\w-]{43}"))
                .orElseGet(() -> new State().getValue());
        String question = sealer.seal(Purpose.CONSENT, new Question(request, DigestUtils.sha256Hex(browser)));
        return withCookie(
                SignInPages.consent(settings, asked.getClientID(), client.name(), request, provider.scopes(), question),
                BROWSER_COOKIE,
                browser,
                Purpose.CONSENT.seconds());
    }

    HTTPResponse consent(HTTPRequest http) throws ParseException {
        Map<String, List<String>> form = ServletMessages.parse(http, HTTPRequest::getBodyAsFormParameters);
        String site = Objects.requireNonNullElse(http.getHeaderValue("Sec-Fetch-Site"), "same-origin");
        HostRequest request = first(form, "consent")
                .flatMap(text -> sealer.open(Purpose.CONSENT, text, Question.class))
                .filter(question -> site.equals("same-origin")
                        && cookie(http, BROWSER_COOKIE)
                                .map(DigestUtils::sha256Hex)
                                .equals(Optional.of(question.browser())))
                .orElseThrow(BrowserSteps::notThisBrowser)
                .request();
        if (!first(form, "decision").equals(Optional.of("allow"))) {
            return toHost(request, new OAuthRefusal(OAuth2Error.ACCESS_DENIED, "The person did not allow it."));
        }
        IdentityProvider.Visit visit = IdentityProvider.Visit.random();
        String consented = sealer.seal(Purpose.STATE, new Consented(request, visit));
        if (consented.length() > MAX_COOKIE) {
            throw new OAuthRefusal(
                    OAuth2Error.INVALID_REQUEST, "The application's state and redirect_uri are too long.");
        }
        return withCookie(
                redirect(provider.signInPage(visit)), stateCookie(visit.state()), consented, Purpose.STATE.seconds());
    }

    HTTPResponse callback(HTTPRequest http) throws ParseException {
        AuthorizationResponse answer = ServletMessages.parse(
                http.getQueryStringParameters(), query -> AuthorizationResponse.parse(http.getURI(), query));
        String state = String.valueOf(answer.getState());
        Consented consented = cookie(http, stateCookie(state))
                .flatMap(text -> sealer.open(Purpose.STATE, text, Consented.class))
                .filter(found -> found.visit().state().equals(state))
                .orElseThrow(BrowserSteps::notThisBrowser);
        HTTPResponse response;
        try {
            response = admit(consented, answer);
        } catch (OAuthRefusal refusal) {
            response = toHost(consented.request(), refusal);
        } catch (ProviderFault fault) {
            response = toHost(consented.request(), OAuthRefusal.unavailable(fault.getMessage()));
        }
        return withCookie(response, stateCookie(state), "", 0);
    }

    private HTTPResponse admit(Consented consented, AuthorizationResponse answer) {
        if (!answer.indicatesSuccess()) {
            ErrorObject error = answer.toErrorResponse().getErrorObject();
            System.err.println(
                    "The provider refused a sign-in: " + StringUtils.abbreviate(Json.write(error.toJSONObject()), 500));
            throw new OAuthRefusal(
                    OAuth2Error.ACCESS_DENIED, "The provider refused the sign-in (" + error.getCode() + ").");
        }
        AuthorizationCode theirs = answer.toSuccessResponse().getAuthorizationCode();
        if (theirs == null || !provider.sent(answer.getIssuer())) {
            throw new OAuthRefusal(
                    OAuth2Error.ACCESS_DENIED, "The answer has no code, or does not come from this server's provider.");
        }
        IdentityProvider.Vouched person = provider.redeem(theirs, consented.visit());
        settings.checkAdmitted(person.identity());
        HostRequest request = consented.request();
        String id =
                SessionStore.id(person.identity().subject(), consented.visit().state());
        sessions.begin(new SignInSession(
                id,
                0,
                sealer.clock().instant().getEpochSecond() + Purpose.SESSION.seconds(),
                request.client(),
                request.scopes(),
                SignInSession.Person.of(person.identity()),
                person.grant()));
        String code = sealer.seal(
                Purpose.CODE, new TokenEndpoint.Code(id, request.redirect().toString(), request.challenge()));
        return redirect(new AuthorizationSuccessResponse(
                        request.redirect(),
                        new AuthorizationCode(code),
                        null,
                        State.parse(request.state()),
                        new Issuer(settings.issuer()),
                        ResponseMode.QUERY)
                .toURI());
    }

    private HTTPResponse toHost(HostRequest request, OAuthRefusal refusal) {
        ErrorObject error = refusal.isPassing()
                ? refusal.error()
                : OAuth2Error.ACCESS_DENIED.setDescription(refusal.error().getDescription());
        return redirect(new AuthorizationErrorResponse(
                        request.redirect(),
                        error,
                        State.parse(request.state()),
                        new Issuer(settings.issuer()),
                        ResponseMode.QUERY)
                .toURI());
    }

    private static HTTPResponse redirect(URI target) {
        HTTPResponse response = new HTTPResponse(303);
        response.setLocation(target);
        return response;
    }

    private static OAuthRefusal notThisBrowser() {
        return new OAuthRefusal(
                OAuth2Error.INVALID_REQUEST,
                "This sign-in has expired, or did not begin in this browser. Allow cookies, and start again from your application.");
    }

    /** One for each sign-in, as several may be under way in a browser. */
    private static String stateCookie(String state) {
        return "mcp-state-" + DigestUtils.sha256Hex(state).substring(0, 12);
    }

    private HTTPResponse withCookie(HTTPResponse response, String name, String value, int seconds) {
        response.setHeader(
                "Set-Cookie",
                cookieName(name) + "=" + value + "; Max-Age=" + seconds + "; Path=/; HttpOnly; SameSite=Lax"
                        + (isHttps() ? "; Secure" : ""));
        return response;
    }

    private Optional<String> cookie(HTTPRequest http, String name) {
        String start = cookieName(name) + "=";
        return Stream.ofNullable(http.getHeaderValues("Cookie"))
                .flatMap(List::stream)
                .flatMap(Splitter.on(';').trimResults()::splitToStream)
                .filter(pair -> pair.startsWith(start))
                .map(pair -> pair.substring(start.length()))
                .findFirst();
    }

    /** The prefix keeps a neighbouring subdomain from planting one. Plain HTTP, on loopback, cannot have it. */
    private String cookieName(String name) {
        return (isHttps() ? "__Host-" : "") + name;
    }

    private boolean isHttps() {
        return settings.resource().getScheme().equals("https");
    }

    private static Optional<String> first(Map<String, List<String>> form, String name) {
        return form.getOrDefault(name, List.of()).stream().findFirst();
    }
}
