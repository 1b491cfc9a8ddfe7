package io.clickhousex.http.signin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.http.exchange.WebUrl;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GitHub has no ID tokens, so its API is asked who the person is. Organisations and teams become groups. */
record GitHubProvider(SignInSettings settings, ProviderCalls calls) implements IdentityProvider {
    private static final int PAGE = 100;
    private static final int MAX_PAGES = 50;

    @Override
    public Scope scopes() {
        Scope scopes = new Scope("read:org", "user:email");
        settings.providerScopes().forEach(scopes::add);
        return scopes;
    }

    @Override
    public URI signInPage(Visit visit) {
        return calls.signInRequest(URI.create(site() + "/login/oauth/authorize"), scopes(), visit)
                .build()
                .toURI();
    }

    @Override
    public boolean sent(@Nullable Issuer named) {
        return named == null || List.of(site(), site() + "/login/oauth").contains(named.getValue());
    }

    @Override
    public Vouched redeem(AuthorizationCode code, Visit visit) {
        return identify(new ProviderGrant("", "", Map.of()).with(tokens(calls.grant(code, visit))));
    }

    /** A token comes with a refresh token only if the app is set to let it expire. */
    @Override
    public Vouched renew(Vouched earlier, Consumer<ProviderGrant> rotated) {
        ProviderGrant grant = earlier.grant();
        if (!grant.refreshToken().isEmpty()) {
            grant = grant.with(tokens(new RefreshTokenGrant(new RefreshToken(grant.refreshToken()))));
            rotated.accept(grant);
        }
        return identify(grant);
    }

    /** GitHub's own hosts have one for the API, and an Enterprise Server has a path. */
    static String api(URI site) {
        String host = site.getHost().toLowerCase(Locale.ROOT);
        return host.equals("github.com") || host.endsWith(".ghe.com")
                ? "https://api." + host
                : WebUrl.withoutSlash(site.toString()) + "/api/v3";
    }

    private Tokens tokens(AuthorizationGrant grant) {
        return calls.tokens(URI.create(site() + "/login/oauth/access_token"), false, grant)
                .getTokens();
    }

    private Vouched identify(ProviderGrant grant) {
        // A login can be given up and taken by somebody else, but the number cannot.
        JsonNode id = ask("/user", grant).path("id");
        if (!id.isIntegralNumber()) {
            throw new ProviderFault("GitHub's answer names no user.");
        }
        Requester.Subject subject = new Requester.Subject(site(), id.asText());
        Set<String> groups = Stream.concat(
                        list("/user/orgs", grant).map(org -> org.path("login").asText()),
                        list("/user/teams", grant)
                                .map(team -> team.at("/organization/login").asText() + "/"
                                        + team.path("slug").asText()))
                .map(Ascii::toLowerCase)
                .collect(Collectors.toSet());
        // The address at work is often not the primary one.
        Optional<String> address = list("/user/emails", grant)
                .filter(email -> email.path("verified").asBoolean())
                .min(Comparator.comparing(
                                (JsonNode email) -> !settings.admission().admits(holder(subject, email)))
                        .thenComparing(email -> !hasRole(holder(subject, email)))
                        .thenComparing(email -> !email.path("primary").asBoolean()))
                .map(email -> email.path("email").asText());
        return new Vouched(new VerifiedIdentity(subject, address, groups, Set.of()), grant);
    }

    private boolean hasRole(VerifiedIdentity person) {
        return settings.roleMaps().stream().anyMatch(map -> !map.rolesOf(person).isEmpty());
    }

    private static VerifiedIdentity holder(Requester.Subject subject, JsonNode email) {
        return new VerifiedIdentity(subject, Optional.of(email.path("email").asText()), Set.of(), Set.of());
    }

    private Stream<JsonNode> list(String path, ProviderGrant grant) {
        List<JsonNode> items = new ArrayList<>();
        for (int page = 1; page <= MAX_PAGES; page++) {
            JsonNode batch = ask(path + "?per_page=" + PAGE + "&page=" + page, grant);
            batch.forEach(items::add);
            if (batch.size() < PAGE) {
                return items.stream();
            }
        }
        throw new ProviderFault("GitHub's " + path + " has over " + PAGE * MAX_PAGES + " entries.");
    }

    private JsonNode ask(String path, ProviderGrant grant) {
        return calls.ask(URI.create(api(settings.providerUrl()) + path), grant);
    }

    private String site() {
        return WebUrl.withoutSlash(settings.providerUrl().toString());
    }
}
