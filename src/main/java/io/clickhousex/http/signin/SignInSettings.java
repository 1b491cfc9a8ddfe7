package io.clickhousex.http.signin;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ALLOW;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_REDIRECT_URIS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_WRITE_SCOPE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;

import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.RoleMap;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.UserException;
import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.http.auth.AdmissionList;
import io.clickhousex.http.exchange.WebUrl;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of sign-in, checked.
 *
 * @param resource the URL that hosts are given, to which every token is bound
 */
record SignInSettings(
        SignInProvider kind,
        URI providerUrl,
        ClientID clientId,
        Secret clientSecret,
        List<String> providerScopes,
        URI resource,
        List<String> readScopes,
        Optional<String> writeScope,
        AdmissionList admission,
        List<RoleMap> roleMaps,
        RedirectRules redirects) {
    /** The official server's too, so an app that was registered for that server needs no change. */
    static final String CALLBACK = "/auth/callback";

    private static final String GOOGLE = "accounts.google.com";

    /** The last is the tenant of all personal Microsoft accounts. */
    private static final Pattern ANY_TENANT =
            Pattern.compile("(?i)/(common|organizations|consumers|9188040d-6c67-4c5b-b112-36a304b66dad)(/.*)?");

    static SignInSettings of(Config config) {
        URI providerUrl = protectedUrl(config, HTTP_OAUTH_ISSUER)
                .orElseGet(() -> switch (config.get(HTTP_OAUTH_PROVIDER)) {
                    case GOOGLE -> URI.create("https://" + GOOGLE);
                    case GITHUB -> URI.create("https://github.com");
                    default -> throw missing(HTTP_OAUTH_ISSUER);
                });
        SignInProvider kind = switch (providerUrl.getHost().toLowerCase(Locale.ROOT)) {
            case GOOGLE -> SignInProvider.GOOGLE;
            case "login.microsoftonline.com" -> SignInProvider.ENTRA;
            default -> config.get(HTTP_OAUTH_PROVIDER);
        };
        if (kind == SignInProvider.ENTRA
                && (ANY_TENANT.matcher(providerUrl.getPath()).matches()
                        || !providerUrl.getPath().matches("/[^/]+/v2\\.0/?"))) {
            throw new UserException(HTTP_OAUTH_ISSUER.variable()
                    + " must name your own tenant. Write https://login.microsoftonline.com/<tenant id>/v2.0.");
        }
        if ((kind == SignInProvider.GOOGLE || kind == SignInProvider.GITHUB)
                && config.get(HTTP_OAUTH_ALLOW).isEmpty()) {
            throw new UserException("Anyone in the world can have an account with this provider. List who may enter in "
                    + HTTP_OAUTH_ALLOW.variable() + ", such as "
                    + (kind == SignInProvider.GOOGLE ? "@example.com." : "org:example."));
        }
        return new SignInSettings(
                kind,
                providerUrl,
                new ClientID(config.get(HTTP_OAUTH_CLIENT_ID).orElseThrow(() -> missing(HTTP_OAUTH_CLIENT_ID))),
                new Secret(config.get(HTTP_OAUTH_CLIENT_SECRET).orElseThrow(() -> missing(HTTP_OAUTH_CLIENT_SECRET))),
                config.get(HTTP_OAUTH_PROVIDER_SCOPES),
                protectedUrl(config, HTTP_PUBLIC_URL).orElseThrow(() -> missing(HTTP_PUBLIC_URL)),
                config.get(HTTP_OAUTH_SCOPES),
                config.get(HTTP_OAUTH_WRITE_SCOPE),
                AdmissionList.of(config.get(HTTP_OAUTH_ALLOW), kind),
                config.profiles().stream()
                        .flatMap(profile -> profile.get(ProfileSettings.ROLE_MAP).stream())
                        .toList(),
                RedirectRules.of(config.get(HTTP_OAUTH_REDIRECT_URIS)));
    }

    /** This server's own name as an authorization server, below which its endpoints lie. */
    String issuer() {
        return resource.getScheme() + "://" + resource.getRawAuthority() + WebUrl.prefix(resource);
    }

    URI endpoint(String path) {
        return URI.create(issuer() + path);
    }

    void checkResources(@Nullable List<URI> named) {
        List<String> ours = List.of(WebUrl.withoutSlash(resource.toString()), issuer() + "/sse");
        if (named != null
                && !named.stream()
                        .allMatch(
                                url -> ours.stream().anyMatch(WebUrl.withoutSlash(url.toString())::equalsIgnoreCase))) {
            throw new OAuthRefusal(
                    OAuth2Error.INVALID_TARGET, "This server issues tokens only for the resource " + resource + ".");
        }
    }

    void checkAdmitted(VerifiedIdentity person) {
        if (!admission.admits(person)) {
            System.err.println("Refused a sign-in: " + AdmissionList.whyRefused(person));
            throw new OAuthRefusal(OAuth2Error.INVALID_GRANT, AdmissionList.REFUSAL);
        }
    }

    /** Every call needs the read scopes, so they are always granted. Scopes that mean nothing here are left out. */
    List<String> grantable(Collection<String> asked) {
        return Stream.concat(readScopes.stream(), writeScope.filter(asked::contains).stream())
                .distinct()
                .toList();
    }

    String providerName() {
        return switch (kind) {
            case ENTRA -> "Microsoft Entra";
            case GOOGLE -> "Google";
            case GITHUB -> "GitHub";
            default -> providerUrl.getHost();
        };
    }

    private static Optional<URI> protectedUrl(Config config, Setting<Optional<String>> setting) {
        Optional<URI> url = WebUrl.of(config, setting);
        if (!url.map(WebUrl::isProtected).orElse(true)) {
            throw new UserException(setting.variable() + " must start with https://, unless it is on this machine.");
        }
        return url;
    }

    private static UserException missing(Setting<?> setting) {
        return new UserException(
                "Sign-in through this provider needs " + setting.variable() + ". See docs/guides/sign-in.md.");
    }
}
