package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import io.clickhousex.core.Json;
import io.clickhousex.http.exchange.WebUrl;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;

/** Fetches an issuer's keys. Nimbus does the caching. */
public final class IssuerKeys implements JWKSetSource<SecurityContext> {
    private static final int TIMEOUT_MILLIS = 3_000;
    private static final int MAX_BYTES = 1 << 20;

    private static final Duration KEYS_LAST = Duration.ofMinutes(5);
    private static final Duration KEYS_LAST_IN_OUTAGE = Duration.ofHours(1);
    private static final Duration WAIT_FOR_KEYS = Duration.ofSeconds(15);

    /** A token that names an unknown key causes a fetch, but only twice in this time. */
    private static final Duration FETCH_INTERVAL = Duration.ofSeconds(5);

    private final ResourceRetriever web;
    private final URI url;
    private final boolean isIssuer;
    private volatile boolean reachable;

    private IssuerKeys(URI url, boolean isIssuer, SSLSocketFactory tls) {
        this.url = url;
        this.isIssuer = isIssuer;
        web = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES, true, tls);
    }

    /** From where the issuer's metadata says. */
    static IssuerKeys of(URI issuer, SSLSocketFactory tls) {
        return new IssuerKeys(issuer, true, tls);
    }

    public static IssuerKeys at(URI jwksUrl, SSLSocketFactory tls) {
        return new IssuerKeys(jwksUrl, false, tls);
    }

    public JWKSource<SecurityContext> cached() {
        return JWKSourceBuilder.create(this)
                .cache(KEYS_LAST.toMillis(), WAIT_FOR_KEYS.toMillis())
                .refreshAheadCache(false)
                .rateLimited(FETCH_INTERVAL.toMillis())
                .outageTolerant(KEYS_LAST_IN_OUTAGE.toMillis())
                .build();
    }

    /** Whether the latest fetch worked. */
    boolean isReachable() {
        return reachable;
    }

    @Override
    public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator refresh, long now, SecurityContext context)
            throws KeySourceException {
        try {
            JWKSet keys = JWKSet.parse(fetch(isIssuer ? location(url) : url));
            reachable = true;
            return keys;
        } catch (IOException | ParseException e) {
            reachable = false;
            System.err.println("Warning: cannot fetch the keys of "
                    + (isIssuer ? HTTP_OAUTH_ISSUER.variable() : url.getHost()) + ". " + e
                    + (e instanceof SSLHandshakeException
                            ? ". If its certificate is from a private authority, name that in SSL_CERT_FILE."
                            : ""));
            throw new JWKSetUnavailableException("The issuer's keys cannot be fetched", e);
        }
    }

    @Override
    public void close() {}

    private URI location(URI issuer) throws IOException, ParseException {
        Map<String, Object> metadata = metadata(issuer);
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
    private Map<String, Object> metadata(URI issuer) throws IOException, ParseException {
        try {
            return fetch(URI.create(WebUrl.withoutSlash(issuer.toString()) + "/.well-known/openid-configuration"));
        } catch (IOException | ParseException none) {
            return fetch(URI.create(WebUrl.wellKnown(issuer, "oauth-authorization-server")));
        }
    }

    private Map<String, Object> fetch(URI document) throws IOException, ParseException {
        return JSONObjectUtils.parse(web.retrieveResource(document.toURL()).getContent());
    }
}
