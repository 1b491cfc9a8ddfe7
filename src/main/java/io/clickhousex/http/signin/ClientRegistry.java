package io.clickhousex.http.signin;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_REDIRECT_URIS;

import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.PlainClientSecret;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.client.ClientInformation;
import com.nimbusds.oauth2.sdk.client.ClientInformationResponse;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.client.RegistrationError;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import java.net.URI;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The hosts that may ask for a sign-in. A registration is sealed into the client's id, so nothing is stored. */
record ClientRegistry(TokenSealer sealer, RedirectRules redirects, ClientDocuments documents) {
    static final List<ClientAuthenticationMethod> METHODS = List.of(
            ClientAuthenticationMethod.NONE,
            ClientAuthenticationMethod.CLIENT_SECRET_POST,
            ClientAuthenticationMethod.CLIENT_SECRET_BASIC);
    static final List<GrantType> GRANTS = List.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN);

    private static final int MAX_NAME = 80;

    /** The id travels in a URL. */
    private static final int MAX_ID = 3_000;

    record Client(String name, List<String> redirectUris, boolean hasSecret) {
        static Client of(ClientMetadata metadata, boolean hasSecret) {
            // Invisible characters could reorder or hide the text around the name on the consent page.
            String name = Objects.requireNonNullElse(metadata.getName(), "")
                    .replaceAll("\\p{C}", "")
                    .strip();
            return new Client(
                    name.isEmpty() ? "An unnamed application" : StringUtils.abbreviate(name, MAX_NAME),
                    Stream.ofNullable(metadata.getRedirectionURIStrings())
                            .flatMap(Set::stream)
                            .sorted()
                            .toList(),
                    hasSecret);
        }
    }

    /** RFC 7591. */
    HTTPResponse register(HTTPRequest request) {
        ClientMetadata asked;
        try {
            asked = ClientDocuments.metadata(Objects.requireNonNullElse(request.getBody(), ""));
        } catch (ParseException e) {
            throw new OAuthRefusal(
                    Objects.requireNonNullElse(e.getErrorObject(), RegistrationError.INVALID_CLIENT_METADATA),
                    "The client's metadata is not valid: " + e.getMessage());
        }
        ClientAuthenticationMethod method =
                Objects.requireNonNullElse(asked.getTokenEndpointAuthMethod(), ClientAuthenticationMethod.getDefault());
        if (!METHODS.contains(method)
                || (asked.getGrantTypes() != null && !asked.getGrantTypes().contains(GrantType.AUTHORIZATION_CODE))) {
            throw new OAuthRefusal(
                    RegistrationError.INVALID_CLIENT_METADATA,
                    "Use the grant authorization_code, and one of " + METHODS + ".");
        }
        Client client = Client.of(asked, !method.equals(ClientAuthenticationMethod.NONE));
        if (client.redirectUris().isEmpty()) {
            throw new OAuthRefusal(RegistrationError.INVALID_REDIRECT_URI, "Give redirect_uris.");
        }
        asked.getRedirectionURIs().forEach(this::checkAllowed);
        String id = sealer.seal(TokenSealer.Purpose.CLIENT, client);
        if (id.length() > MAX_ID) {
            throw new OAuthRefusal(
                    RegistrationError.INVALID_REDIRECT_URI,
                    "The redirect_uris are too long. Give fewer or shorter ones.");
        }
        ClientMetadata granted = new ClientMetadata();
        granted.setName(client.name());
        granted.setRedirectionURIs(asked.getRedirectionURIs());
        granted.setTokenEndpointAuthMethod(method);
        granted.setGrantTypes(new LinkedHashSet<>(GRANTS));
        granted.setResponseTypes(Set.of(ResponseType.CODE));
        Secret secret =
                client.hasSecret() ? new Secret(sealer.seal(TokenSealer.Purpose.CLIENT_SECRET, digest(id))) : null;
        return new ClientInformationResponse(
                        new ClientInformation(
                                new ClientID(id), Date.from(sealer.clock().instant()), granted, secret),
                        true)
                .toHTTPResponse();
    }

    Client find(ClientID id) {
        return isDocument(id) ? Client.of(documents.fetch(id.getValue()), false) : registered(id);
    }

    /** The one that a request names, or else the only one that the client has. */
    URI redirect(Client client, @Nullable URI asked) {
        URI uri = asked == null && client.redirectUris().size() == 1
                ? URI.create(client.redirectUris().get(0))
                : asked;
        if (uri == null
                || client.redirectUris().stream().noneMatch(registered -> RedirectRules.matches(registered, uri))) {
            throw new OAuthRefusal(
                    OAuth2Error.INVALID_REQUEST, "The redirect_uri is not one that this application registered.");
        }
        checkAllowed(uri);
        return uri;
    }

    /** Returns the digest by which codes and sessions know the client that sent a request. */
    String authenticate(@Nullable ClientAuthentication proof, @Nullable ClientID claimed) {
        ClientID id = proof == null ? claimed : proof.getClientID();
        if (id == null) {
            throw new OAuthRefusal(OAuth2Error.INVALID_CLIENT, "Send client_id.");
        }
        String digest = digest(id.getValue());
        if (!isDocument(id)
                && registered(id).hasSecret()
                && !(proof instanceof PlainClientSecret plain
                        && sealer.open(
                                        TokenSealer.Purpose.CLIENT_SECRET,
                                        plain.getClientSecret().getValue(),
                                        String.class)
                                .equals(Optional.of(digest)))) {
            throw new OAuthRefusal(OAuth2Error.INVALID_CLIENT, "The client_secret is missing or wrong.");
        }
        return digest;
    }

    static String digest(String clientId) {
        return DigestUtils.sha256Hex(clientId);
    }

    static boolean isDocument(ClientID id) {
        return id.getValue().contains("://");
    }

    private Client registered(ClientID id) {
        return sealer.open(TokenSealer.Purpose.CLIENT, id.getValue(), Client.class)
                .orElseThrow(() -> new OAuthRefusal(
                        OAuth2Error.INVALID_CLIENT,
                        "This server does not know the application. Remove the server from it, and add it again."));
    }

    private void checkAllowed(URI redirect) {
        if (!redirects.allows(redirect)) {
            throw new OAuthRefusal(
                    RegistrationError.INVALID_REDIRECT_URI,
                    "The redirect URI " + StringUtils.abbreviate(redirect.toString(), 200) + " is not allowed. "
                            + "It must use HTTPS or localhost, or be listed in " + HTTP_OAUTH_REDIRECT_URIS.variable()
                            + " if that is set.");
        }
    }
}
