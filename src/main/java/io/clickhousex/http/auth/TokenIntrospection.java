package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_INTROSPECTION_URL;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.TokenIntrospectionRequest;
import com.nimbusds.oauth2.sdk.TokenIntrospectionSuccessResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.HttpRefusal;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.codec.digest.DigestUtils;

/** Asks the issuer about opaque tokens, as RFC 7662 says, and remembers its answers briefly. */
final class TokenIntrospection {
    static final Duration ANSWERS_LAST = Duration.ofSeconds(30);
    private static final int MAX_ANSWERS = 4_096;
    private static final int MAX_REQUESTS = 32;
    private static final int TIMEOUT_MILLIS = 5_000;

    private final URI endpoint;
    private final ClientSecretBasic client;
    private final SSLSocketFactory tls;

    /** Anybody can send a token, so these requests precede every limit on a caller. */
    private final Semaphore requests = new Semaphore(MAX_REQUESTS, true);

    /** By the token's digest. */
    private final Cache<String, TokenIntrospectionSuccessResponse> answers;

    TokenIntrospection(URI endpoint, Config config, SSLSocketFactory tls, Ticker clock) {
        this.endpoint = endpoint;
        this.tls = tls;
        client = new ClientSecretBasic(
                new ClientID(required(config, HTTP_OAUTH_CLIENT_ID)),
                new Secret(required(config, HTTP_OAUTH_CLIENT_SECRET)));
        answers = CacheBuilder.newBuilder()
                .maximumSize(MAX_ANSWERS)
                .expireAfterWrite(ANSWERS_LAST)
                .ticker(clock)
                .build();
    }

    TokenClaims ask(String token, Function<String, HttpRefusal> invalid) {
        TokenIntrospectionSuccessResponse answer;
        try {
            answer = answers.get(DigestUtils.sha256Hex(token), () -> fetch(token));
        } catch (ExecutionException | UncheckedExecutionException e) {
            System.err.println("Warning: cannot check a token at " + HTTP_OAUTH_INTROSPECTION_URL.variable() + ". "
                    + e.getCause());
            throw HttpRefusal.forNow(
                    503, "The issuer cannot be asked about the token. Retry, or see the server's log.");
        }
        if (!answer.isActive()) {
            throw invalid.apply("The issuer says that the token is not active. Get a new one.");
        }
        return new TokenClaims(answer.toJSONObject());
    }

    private TokenIntrospectionSuccessResponse fetch(String token) throws IOException, InterruptedException {
        HTTPRequest request =
                new TokenIntrospectionRequest(endpoint, client, new BearerAccessToken(token)).toHTTPRequest();
        request.setAccept("application/json");
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setFollowRedirects(false);
        request.setSSLSocketFactory(tls);
        if (!requests.tryAcquire(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)) {
            throw new IOException("Too many tokens are waiting for it.");
        }
        try {
            return read(request.send());
        } finally {
            requests.release();
        }
    }

    /** A parser's own message could quote the token. */
    private static TokenIntrospectionSuccessResponse read(HTTPResponse response) throws IOException {
        try {
            return TokenIntrospectionSuccessResponse.parse(response);
        } catch (ParseException e) {
            int status = response.getStatusCode();
            throw new IOException("It answered with status " + status
                    + (status == 401 || status == 403
                            ? ". Check " + HTTP_OAUTH_CLIENT_ID.variable() + " and "
                                    + HTTP_OAUTH_CLIENT_SECRET.variable() + "."
                            : ", and not with the JSON of RFC 7662."));
        }
    }

    private static String required(Config config, Setting<Optional<String>> setting) {
        return config.get(setting)
                .orElseThrow(() -> new UserException("Introspection needs " + setting.variable() + ". Set it."));
    }
}
