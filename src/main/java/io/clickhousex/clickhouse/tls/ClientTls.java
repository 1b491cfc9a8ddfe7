package io.clickhousex.clickhouse.tls;

import io.clickhousex.config.dsn.ConnectionOptions;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.jspecify.annotations.Nullable;

/** The TLS of one profile. */
public record ClientTls(SSLContext context, TlsSocketStrategy strategy) {
    public static ClientTls of(ConnectionOptions options, SystemTrust system) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity(options), trust(options, system), null);
            TlsSocketStrategy stock = new DefaultClientTlsStrategy(
                    context,
                    HostnameVerificationPolicy.CLIENT,
                    options.verify() ? new DefaultHostnameVerifier() : NoopHostnameVerifier.INSTANCE);
            // The name given here is both sent as SNI and verified.
            return new ClientTls(
                    context,
                    (socket, host, port, attachment, call) ->
                            stock.upgrade(socket, options.serverHostName().orElse(host), port, attachment, call));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This Java cannot set up TLS", e);
        }
    }

    private static KeyManager[] identity(ConnectionOptions options) {
        return options.clientCert()
                .map(file -> PemFile.read("client_cert", file))
                .map(chain -> chain.identity(options.clientCertKey()
                        .map(file -> PemFile.read("client_cert_key", file))
                        .orElse(chain)))
                .orElse(new KeyManager[0]);
    }

    private static TrustManager[] trust(ConnectionOptions options, SystemTrust system)
            throws GeneralSecurityException, IOException {
        if (!options.verify()) {
            return new TrustManager[] {new TrustAllManager()};
        }
        List<Certificate> authorities = new ArrayList<>();
        if (options.caCert().isPresent()) {
            authorities.addAll(PemFile.read("ca_cert", options.caCert().get()).certificates());
        } else {
            authorities.addAll(List.of(((X509TrustManager) managers(null)[0]).getAcceptedIssuers()));
            authorities.addAll(system.authorities());
        }
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate authority : authorities) {
            store.setCertificateEntry(Integer.toString(store.size()), authority);
        }
        return managers(store);
    }

    /** Null stands for Java's own store. */
    private static TrustManager[] managers(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }
}
