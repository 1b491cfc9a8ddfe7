package io.clickhousex.http.signin;

import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.as.AuthorizationServerMetadata;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import io.clickhousex.clickhouse.tls.ClientTls;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.http.auth.TokenVerifier;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.WebUrl;
import io.clickhousex.http.signin.TokenSealer.Purpose;
import io.clickhousex.results.FileFaults;
import io.clickhousex.results.snapshot.SharedKeyFolder;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.StringUtils;

/** The endpoints of sign-in, and the check of the tokens that they issue. This is the package's one entry point. */
public final class SignInServer implements TokenVerifier {
    private static final String METADATA = "/.well-known/oauth-authorization-server";
    private static final String REGISTER = "/register";
    private static final String TOKEN = "/token";
    private static final String REVOKE = "/revoke";

    private final SignInSettings settings;
    private final TokenSealer sealer;
    private final SessionStore sessions;
    private final IdentityProvider provider;
    private final Map<String, Endpoint> endpoints = new HashMap<>();

    /** These requests come from anyone, and must leave threads for those who have signed in. */
    private final Semaphore open = new Semaphore(512);

    private interface Step {
        HTTPResponse answer(HTTPRequest request) throws ParseException;
    }

    /** @param isPage whether a person reads its errors */
    private record Endpoint(String method, boolean isPage, Step step) {}

    /** Throws a {@link UserException} for a setting or a folder that cannot be used. It does not ask the provider. */
    public static Optional<SignInServer> of(Config config, SystemTrust trust) {
        return config.signsIn()
                ? Optional.of(new SignInServer(config, ClientTls.trusting(trust), PublicAddresses::contains))
                : Optional.empty();
    }

    SignInServer(Config config, SSLContext tls, Predicate<InetAddress> documentHosts) {
        settings = SignInSettings.of(config);
        SharedKeyFolder folder = new SharedKeyFolder(config.snapshotDir(), "sign-in");
        try {
            folder.key();
        } catch (IOException e) {
            throw new UserException(
                    "Sign-ins cannot be kept in " + folder.path() + ": " + FileFaults.cause(e) + ". Set "
                            + ServerSettings.SNAPSHOT_DIR.variable() + " to a writable folder that allows hard links.");
        }
        sealer = new TokenSealer(folder, settings, Clock.systemUTC());
        sessions = new SessionStore(folder, sealer, SessionStore.CAPACITY);
        provider = IdentityProvider.of(settings, tls);
        ClientRegistry clients = new ClientRegistry(
                sealer, settings.redirects(), new ClientDocuments(tls, documentHosts, ClientDocuments.PATIENCE));
        BrowserSteps browser = new BrowserSteps(settings, sealer, clients, provider, sessions);
        TokenEndpoint tokens = new TokenEndpoint(settings, sealer, clients, provider, sessions);
        endpoints.put(BrowserSteps.AUTHORIZE, new Endpoint("GET", true, browser::authorize));
        endpoints.put(BrowserSteps.CONSENT, new Endpoint("POST", true, browser::consent));
        endpoints.put(SignInSettings.CALLBACK, new Endpoint("GET", true, browser::callback));
        endpoints.put(REGISTER, new Endpoint("POST", false, clients::register));
        endpoints.put(TOKEN, new Endpoint("POST", false, tokens::issue));
        endpoints.put(REVOKE, new Endpoint("POST", false, tokens::revoke));
        // Old clients put the public URL's path after it, and current ones the issuer's.
        Stream.of(
                        "",
                        WebUrl.prefix(settings.resource()),
                        WebUrl.withoutSlash(settings.resource().getRawPath()))
                .forEach(path -> endpoints.put(METADATA + path, new Endpoint("GET", false, request -> metadata())));
    }

    @Override
    public String issuer() {
        return settings.issuer();
    }

    @Override
    public Grant verify(String token, Function<String, HttpRefusal> invalid) {
        try {
            TokenEndpoint.Access access = sealer.open(Purpose.ACCESS, token, TokenEndpoint.Access.class)
                    .orElseThrow(() ->
                            invalid.apply("The token has expired, or was not issued by this server. Get a new one."));
            SignInSession session = sessions.find(access.session())
                    .orElseThrow(() -> invalid.apply("The token's sign-in has ended. Sign in again."));
            return new Grant(session.identity(), Set.copyOf(access.scopes()));
        } catch (OAuthRefusal folderFault) {
            throw HttpRefusal.forNow(503, String.valueOf(folderFault.getMessage()));
        }
    }

    /** False for a path that is not one of sign-in. */
    public boolean answers(String path, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Endpoint endpoint = endpoints.get(path);
        if (endpoint == null) {
            return false;
        }
        if (!request.getMethod().equals(endpoint.method())) {
            throw HttpRefusal.onlyMethod(endpoint.method());
        }
        if (!open.tryAcquire()) {
            throw HttpRefusal.forNow(429, "Too many sign-ins are under way. Retry.");
        }
        try {
            ServletMessages.write(answer(endpoint, ServletMessages.read(request, settings.endpoint(path))), response);
        } finally {
            open.release();
        }
        return true;
    }

    @Override
    public Map<String, String> examine() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("provider", settings.kind().name().toLowerCase(Locale.ROOT) + " at " + settings.providerUrl());
        facts.put("client_id", settings.clientId().getValue());
        facts.put(
                "redirect_uri_to_register",
                settings.endpoint(SignInSettings.CALLBACK).toString());
        facts.put("provider_scopes", provider.scopes().toString());
        facts.put("shared_folder", sealer.folder().path().toString());
        provider.checkClient();
        facts.put("client_secret", "(hidden), and not refused by the provider");
        return facts;
    }

    private static HTTPResponse answer(Endpoint endpoint, HTTPRequest request) {
        OAuthRefusal refusal;
        try {
            return endpoint.step().answer(request);
        } catch (OAuthRefusal refused) {
            refusal = refused;
        } catch (ProviderFault fault) {
            refusal = OAuthRefusal.unavailable(fault.getMessage());
        } catch (ParseException e) {
            refusal = new OAuthRefusal(
                    Objects.requireNonNullElse(e.getErrorObject(), OAuth2Error.INVALID_REQUEST),
                    "The request is not valid: " + StringUtils.abbreviate(e.getMessage(), 200));
        }
        if (endpoint.isPage()) {
            return SignInPages.refusal(refusal);
        }
        HTTPResponse response = refusal.error().toHTTPResponse();
        if (response.getStatusCode() == 401) {
            response.setWWWAuthenticate("Basic realm=\"mcp\"");
        }
        return response;
    }

    /** RFC 8414. */
    private HTTPResponse metadata() {
        AuthorizationServerMetadata metadata = new AuthorizationServerMetadata(new Issuer(issuer()));
        metadata.setAuthorizationEndpointURI(settings.endpoint(BrowserSteps.AUTHORIZE));
        metadata.setTokenEndpointURI(settings.endpoint(TOKEN));
        metadata.setRegistrationEndpointURI(settings.endpoint(REGISTER));
        metadata.setRevocationEndpointURI(settings.endpoint(REVOKE));
        metadata.setResponseTypes(List.of(ResponseType.CODE));
        metadata.setResponseModes(List.of(ResponseMode.QUERY));
        metadata.setGrantTypes(ClientRegistry.GRANTS);
        metadata.setCodeChallengeMethods(List.of(CodeChallengeMethod.S256));
        metadata.setTokenEndpointAuthMethods(ClientRegistry.METHODS);
        metadata.setRevocationEndpointAuthMethods(ClientRegistry.METHODS);
        metadata.setSupportsAuthorizationResponseIssuerParam(true);
        metadata.setCustomParameter("client_id_metadata_document_supported", true);
        List<String> scopes = settings.grantable(settings.writeScope().stream().toList());
        metadata.setScopes(scopes.isEmpty() ? null : Scope.parse(scopes));
        HTTPResponse response = new HTTPResponse(200);
        response.setHeader("Content-Type", "application/json");
        response.setBody(metadata.toJSONObject().toJSONString());
        return response;
    }
}
