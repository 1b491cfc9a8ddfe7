package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import io.clickhousex.core.Json;
import io.clickhousex.http.exchange.WebUrl;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.Map;
import java.util.Optional;

/** Fetches an issuer's keys from where its metadata says. Nimbus does the caching. */
final class IssuerKeys implements JWKSetSource<SecurityContext> {
    private static final int TIMEOUT_MILLIS = 3_000;
    private static final int MAX_BYTES = 1 << 20;

    private final ResourceRetriever web = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
    private final URI issuer;
    private volatile boolean reachable;

    IssuerKeys(URI issuer) {
        this.issuer = issuer;
    }

    /** Whether the latest fetch worked. */
    boolean isReachable() {
        return reachable;
    }

    @Override
    public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator refresh, long now, SecurityContext context)
            throws KeySourceException {
        try {
            JWKSet keys = JWKSet.parse(fetch(location()));
            reachable = true;
            return keys;
        } catch (IOException | ParseException e) {
            reachable = false;
            System.err.println("Warning: cannot fetch the keys of " + HTTP_OAUTH_ISSUER.variable() + ". " + e);
            throw new JWKSetUnavailableException("The issuer's keys cannot be fetched", e);
        }
    }

    @Override
    public void close() {}

    private URI location() throws IOException, ParseException {
        Map<String, Object> metadata = metadata();
        if (!issuer.toString().equals(metadata.get("issuer"))) {
            throw new IOException("Its metadata names the issuer " + Json.write(String.valueOf(metadata.get("issuer")))
                    + ". Set exactly that.");
        }
        return Optional.ofNullable(JSONObjectUtils.getString(metadata, "jwks_uri"))
                .flatMap(WebUrl::parse)
                .filter(WebUrl::isProtected)
                .orElseThrow(() -> new IOException("Its metadata gives no https jwks_uri."));
    }

    /** A provider publishes that of OpenID Connect or that of RFC 8414. */
    private Map<String, Object> metadata() throws IOException, ParseException {
        try {
            return fetch(URI.create(WebUrl.withoutSlash(issuer.toString()) + "/.well-known/openid-configuration"));
        } catch (IOException | ParseException none) {
            return fetch(URI.create(WebUrl.wellKnown(issuer, "oauth-authorization-server")));
        }
    }

    private Map<String, Object> fetch(URI url) throws IOException, ParseException {
        return JSONObjectUtils.parse(web.retrieveResource(url.toURL()).getContent());
    }
}
