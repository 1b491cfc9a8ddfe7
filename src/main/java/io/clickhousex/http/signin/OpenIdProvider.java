package io.clickhousex.http.signin;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.base.Suppliers;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.Prompt;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Json;
import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.http.auth.IssuerKeys;
import io.clickhousex.http.auth.TokenClaims;
import io.clickhousex.http.exchange.WebUrl;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A provider that speaks OpenID Connect, as Entra and Google do. */
final class OpenIdProvider implements IdentityProvider {
    private static final String OFFLINE = "offline_access";
    private static final String GROUPS = "groups";
    private static final String EMAIL = "email";
    private static final Set<String> EMAIL_PROOFS = Set.of("email_verified", "xms_edov");

    private final SignInSettings settings;
    private final ProviderCalls calls;

    /** Fetched on first use, so that the server starts while the provider is down. */
    private final Supplier<Discovered> discovered =
            Suppliers.memoizeWithExpiration(this::discover, Duration.ofHours(1));

    private record Discovered(OIDCProviderMetadata metadata, IDTokenValidator validator) {}

    OpenIdProvider(SignInSettings settings, ProviderCalls calls) {
        this.settings = settings;
        this.calls = calls;
    }

    @Override
    public Scope scopes() {
        Scope offered =
                Objects.requireNonNullElseGet(metadata().getScopes(), () -> new Scope("email", "profile", OFFLINE));
        Scope scopes = new Scope("openid");
        Stream.of("email", "profile", OFFLINE).filter(offered::contains).forEach(scopes::add);
        settings.providerScopes().forEach(scopes::add);
        if (settings.providerScopes().isEmpty() && offered.contains(GROUPS)) {
            scopes.add(GROUPS);
        }
        return scopes;
    }

    @Override
    public URI signInPage(Visit visit) {
        Scope scopes = scopes();
        AuthorizationRequest.Builder request = calls.signInRequest(
                        metadata().getAuthorizationEndpointURI(), scopes, visit)
                .customParameter("nonce", visit.nonce());
        // Only with these is there a refresh token. Entra needs neither, and would ask for an administrator each time.
        if (settings.kind() == SignInProvider.GOOGLE) {
            request.customParameter("access_type", "offline").prompt(Prompt.Type.CONSENT);
        } else if (settings.kind() == SignInProvider.OIDC && scopes.contains(OFFLINE)) {
            request.prompt(Prompt.Type.CONSENT);
        }
        return request.build().toURI();
    }

    @Override
    public boolean sent(@Nullable Issuer named) {
        return named == null
                ? !metadata().supportsAuthorizationResponseIssuerParam()
                : named.equals(metadata().getIssuer());
    }

    @Override
    public Vouched redeem(AuthorizationCode code, Visit visit) {
        AccessTokenResponse response = tokens(calls.grant(code, visit));
        return identify(
                new ProviderGrant("", "", Map.of()).with(response.getTokens()),
                Optional.of(idClaims(response, new Nonce(visit.nonce()))
                        .orElseThrow(() -> new ProviderFault("The provider sent no ID token."))));
    }

    @Override
    public Vouched renew(Vouched earlier, Consumer<ProviderGrant> rotated) {
        ProviderGrant grant = earlier.grant();
        Optional<Map<String, Object>> fresh = Optional.empty();
        if (!grant.refreshToken().isEmpty()) {
            AccessTokenResponse response = tokens(new RefreshTokenGrant(new RefreshToken(grant.refreshToken())));
            grant = grant.with(response.getTokens());
            rotated.accept(grant);
            fresh = idClaims(response, null);
        } else if (userInfo().isEmpty()) {
            throw OAuthRefusal.signInAgain(
                    "The provider gave no refresh token, so it cannot be asked about this sign-in.");
        }
        return identify(grant, fresh);
    }

    /** Many providers give the address or the groups at the UserInfo endpoint only. */
    private Vouched identify(ProviderGrant grant, Optional<Map<String, Object>> fresh) {
        Map<String, Object> idClaims = new HashMap<>(fresh.orElse(grant.idClaims()));
        Map<String, Object> claims = new HashMap<>(userInfo()
                .map(url ->
                        Json.MAPPER.convertValue(calls.ask(url, grant), new TypeReference<Map<String, Object>>() {}))
                .orElse(Map.of()));
        if (!claims.isEmpty() && !Objects.equals(claims.get("sub"), idClaims.get("sub"))) {
            throw new ProviderFault("The provider's UserInfo is about somebody other than its ID token.");
        }
        // A proof holds only for the address that it came with, and a person may have changed theirs since.
        if (!Objects.equals(idClaims.get(EMAIL), claims.get(EMAIL))) {
            if (fresh.isEmpty() && claims.containsKey(EMAIL)) {
                idClaims.remove(EMAIL);
            }
            (idClaims.containsKey(EMAIL) ? claims : idClaims).keySet().removeAll(EMAIL_PROOFS);
        }
        Map<String, Object> kept = new HashMap<>(idClaims);
        kept.keySet().removeIf(name -> claims.containsKey(name) && !name.equals("sub"));
        if (idClaims.containsKey(EMAIL) && !Collections.disjoint(kept.keySet(), EMAIL_PROOFS)) {
            kept.put(EMAIL, idClaims.get(EMAIL));
        }
        claims.putAll(idClaims);
        if (claims.get("_claim_names") instanceof Map<?, ?> elsewhere && elsewhere.containsKey(GROUPS)) {
            System.err.println(
                    "Warning: the provider left out a person's groups, as there are too many. Have it send only those assigned to the application, or use roles.");
        }
        if (settings.kind() == SignInProvider.GOOGLE) {
            claims.put(GROUPS, Stream.ofNullable(claims.get("hd")).toList());
        }
        VerifiedIdentity identity =
                new TokenClaims(claims).identity(metadata().getIssuer().getValue(), String.valueOf(claims.get("sub")));
        return new Vouched(identity, new ProviderGrant(grant.accessToken(), grant.refreshToken(), kept));
    }

    /** Entra's has nothing that its ID token lacks, and takes no token for an API's own scopes. */
    private Optional<URI> userInfo() {
        return Optional.ofNullable(metadata().getUserInfoEndpointURI())
                .filter(url -> settings.kind() != SignInProvider.ENTRA);
    }

    private AccessTokenResponse tokens(AuthorizationGrant grant) {
        List<ClientAuthenticationMethod> methods = metadata().getTokenEndpointAuthMethods();
        boolean basic = settings.kind() == SignInProvider.OIDC
                && (methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC));
        return calls.tokens(metadata().getTokenEndpointURI(), basic, grant);
    }

    private Optional<Map<String, Object>> idClaims(AccessTokenResponse response, @Nullable Nonce nonce) {
        if (!(response.getCustomParameters().get("id_token") instanceof String token)) {
            return Optional.empty();
        }
        try {
            return Optional.of(discovered
                    .get()
                    .validator()
                    .validate(SignedJWT.parse(token), nonce)
                    .toJWTClaimsSet()
                    .toJSONObject());
        } catch (java.text.ParseException | ParseException | BadJOSEException | JOSEException e) {
            throw new ProviderFault("The provider's ID token is not valid. " + e.getMessage());
        }
    }

    private OIDCProviderMetadata metadata() {
        return discovered.get().metadata();
    }

    private Discovered discover() {
        String issuer = WebUrl.withoutSlash(settings.providerUrl().toString());
        URI url = URI.create(issuer + "/.well-known/openid-configuration");
        try {
            OIDCProviderMetadata metadata =
                    OIDCProviderMetadata.parse(calls.get(url).toString());
            String named = metadata.getIssuer().getValue();
            // Entra answers to a tenant's domain with the tenant's id.
            boolean isTenant = settings.kind() == SignInProvider.ENTRA
                    && named.matches(Pattern.quote(url.resolve("/").toString()) + "[0-9a-f-]{36}/v2\\.0");
            if (!WebUrl.withoutSlash(named).equals(issuer) && !isTenant) {
                throw new ProviderFault("The provider calls itself " + Json.write(named) + ". Set "
                        + HTTP_OAUTH_ISSUER.variable() + " to that.");
            }
            if (!Stream.concat(
                            Stream.of(
                                    metadata.getAuthorizationEndpointURI(),
                                    metadata.getTokenEndpointURI(),
                                    metadata.getJWKSetURI()),
                            Stream.ofNullable(metadata.getUserInfoEndpointURI()))
                    .allMatch(endpoint -> WebUrl.parse(String.valueOf(endpoint))
                            .filter(WebUrl::isProtected)
                            .isPresent())) {
                throw new ProviderFault(url + " lacks an endpoint, or names one that is not https.");
            }
            return new Discovered(metadata, validator(metadata));
        } catch (ParseException e) {
            throw new ProviderFault(url + " is not the metadata of an OpenID provider. " + e.getMessage());
        }
    }

    /** No HMAC, whose key would be the public one. */
    private IDTokenValidator validator(OIDCProviderMetadata metadata) {
        IssuerKeys keys = IssuerKeys.at(metadata.getJWKSetURI(), calls.tls().getSocketFactory());
        return new IDTokenValidator(
                metadata.getIssuer(),
                settings.clientId(),
                new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys.cached()),
                null);
    }
}
