package io.clickhousex.http.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.http.exchange.WebUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import net.minidev.json.JSONObject;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.util.Timeout;

/** Fetches client ID metadata documents. A stranger chooses the URL, so every part of the fetch has a limit. */
final class ClientDocuments {
    static final int MAX_BYTES = 16 << 10;
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final int MAX_URL = 500;
    private static final Pattern MAX_AGE = Pattern.compile("(?i)\\bmax-age=([0-9]{1,9})");
    private static final Pattern NO_CACHE = Pattern.compile("(?i)no-store|no-cache");

    private final Cache<String, Fetched> cache = CacheBuilder.newBuilder()
            .maximumSize(256)
            .expireAfterWrite(Duration.ofHours(1))
            .build();
    private final Semaphore fetches = new Semaphore(16);
    private final SSLContext tls;
    private final Predicate<InetAddress> reachable;
    private final Duration patience;

    private record Fetched(String json, Instant staleAt) {}

    ClientDocuments(SSLContext tls, Predicate<InetAddress> reachable, Duration patience) {
        this.tls = tls;
        this.reachable = reachable;
        this.patience = patience;
    }

    ClientMetadata fetch(String id) {
        URI url = location(id).orElseThrow(() -> refusal("must be at an https URL with a path"));
        Fetched cached = cache.getIfPresent(id);
        Fetched document = cached != null && Instant.now().isBefore(cached.staleAt()) ? cached : download(url);
        try {
            ClientMetadata metadata = metadata(document.json());
            if (!id.equals(JSONObjectUtils.parse(document.json()).get("client_id"))) {
                throw refusal("has a client_id that is not its own URL");
            }
            if (metadata.getName() == null || metadata.getRedirectionURIs() == null) {
                throw refusal("lacks client_name or redirect_uris");
            }
            if (!worksWithoutSecret(metadata)) {
                throw refusal("must allow the token_endpoint_auth_method none");
            }
            cache.put(id, document);
            return metadata;
        } catch (ParseException e) {
            throw refusal("is not valid JSON of client metadata");
        }
    }

    /** Some clients write null or an empty text for what they lack, which Nimbus would refuse. */
    static ClientMetadata metadata(String json) throws ParseException {
        JSONObject fields = JSONObjectUtils.parse(json);
        fields.values().removeIf(value -> value == null || value.equals(""));
        return ServletMessages.parse(fields, ClientMetadata::parse);
    }

    static Optional<URI> location(String id) {
        return WebUrl.parse(id)
                .filter(url -> id.length() <= MAX_URL
                        && url.getScheme().equals("https")
                        && url.getPort() <= 65_535
                        && url.getPath().length() > 1
                        && !url.getPath().matches(".*/\\.\\.?(/.*)?"));
    }

    private static boolean worksWithoutSecret(ClientMetadata metadata) {
        return metadata.getTokenEndpointAuthMethod() == null
                || metadata.getTokenEndpointAuthMethod().equals(ClientAuthenticationMethod.NONE)
                || (metadata.getCustomField("token_endpoint_auth_methods_supported") instanceof List<?> methods
                        && methods.contains("none"));
    }

    /** On a thread of its own, since neither a lookup nor a trickling answer heeds a socket's timeout. */
    private Fetched download(URI url) {
        if (!fetches.tryAcquire()) {
            throw new OAuthRefusal(
                    OAuth2Error.TEMPORARILY_UNAVAILABLE, "Too many applications are being looked up. Retry.");
        }
        HttpGet get = new HttpGet(url);
        get.setHeader("Accept", "application/json");
        FutureTask<Fetched> task = new FutureTask<>(() -> {
            try (CloseableHttpClient client = client(resolve(url.getHost()))) {
                return read(client.executeOpen(null, get, null));
            } finally {
                fetches.release();
            }
        });
        DaemonThreads.named("client-document").newThread(task).start();
        try {
            return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(task, patience));
        } catch (ExecutionException | TimeoutException e) {
            get.cancel();
            if (e.getCause() instanceof OAuthRefusal refusal) {
                throw refusal;
            }
            // One text for all of these, or a stranger could learn which internal names exist.
            System.err.println("Warning: cannot fetch a client's document from " + url.getHost() + ". "
                    + Objects.requireNonNullElse(e.getCause(), e).toString().replaceAll("\\p{Cc}", " "));
            throw refusal("could not be fetched in time from a public address");
        }
    }

    private InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] addresses = InetAddress.getAllByName(host);
        if (!Arrays.stream(addresses).allMatch(reachable)) {
            throw new UnknownHostException("Its address is not public.");
        }
        return addresses;
    }

    /** It connects only to the addresses that were checked, whatever a second lookup would say. */
    private CloseableHttpClient client(InetAddress[] checked) {
        return HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(new SystemDefaultDnsResolver() {
                            @Override
                            public InetAddress[] resolve(String host) {
                                return checked;
                            }
                        })
                        .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls))
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .http1Config(Http1Config.custom()
                                        .setMaxHeaderCount(100)
                                        .setMaxLineLength(MAX_BYTES)
                                        .build())
                                .build())
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(Timeout.of(patience))
                                .setSocketTimeout(Timeout.of(patience))
                                .build())
                        .build())
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableContentCompression()
                .disableCookieManagement()
                .build();
    }

    /** Leaves the response to be closed with its client, which does not wait for the rest of a long one. */
    private static Fetched read(ClassicHttpResponse response) throws IOException {
        if (response.getCode() != 200) {
            throw refusal("was answered with status " + response.getCode());
        }
        byte[] body = response.getEntity().getContent().readNBytes(MAX_BYTES + 1);
        if (body.length > MAX_BYTES) {
            throw refusal("is over " + (MAX_BYTES >> 10) + " KiB");
        }
        String control = Arrays.toString(response.getHeaders("Cache-Control"));
        Matcher age = MAX_AGE.matcher(control);
        long seconds = NO_CACHE.matcher(control).find() ? 0 : age.find() ? Long.parseLong(age.group(1)) : 300;
        return new Fetched(new String(body, UTF_8), Instant.now().plusSeconds(seconds));
    }

    private static OAuthRefusal refusal(String fault) {
        return new OAuthRefusal(OAuth2Error.INVALID_CLIENT, "The application's metadata document " + fault + ".");
    }
}
