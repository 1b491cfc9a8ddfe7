package io.clickhousex.clickhouse.tls;

import io.clickhousex.config.dsn.ConnectionOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.client5.http.ssl.TrustAllStrategy;
import org.apache.hc.core5.ssl.SSLContextBuilder;

/** The TLS of one profile. */
public record ClientTls(SSLContext context, TlsSocketStrategy strategy) {
    public static ClientTls of(ConnectionOptions options, SystemTrust system) {
        try {
            SSLContextBuilder builder = SSLContextBuilder.create()
                    .loadTrustMaterial(
                            trusted(options.caCert(), options.verify(), system),
                            options.verify() ? null : TrustAllStrategy.INSTANCE);
            if (options.clientCert().isPresent()) {
                PemFile chain = PemFile.read("client_cert", options.clientCert().get());
                chain.presentIn(builder, options.clientCertKey().map(file -> PemFile.read("client_cert_key", file)));
            }
            SSLContext context = builder.build();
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

    /** For another server than ClickHouse, which is trusted as one without {@code ca_cert} would be. */
    public static SSLContext trusting(SystemTrust system) {
        try {
            return SSLContextBuilder.create()
                    .loadTrustMaterial(trusted(Optional.empty(), true, system), null)
                    .build();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This Java cannot set up TLS", e);
        }
    }

    private static KeyStore trusted(Optional<Path> caCert, boolean verify, SystemTrust system)
            throws GeneralSecurityException, IOException {

        List<Certificate> authorities = new ArrayList<>();
        if (caCert.isPresent()) {
            authorities.addAll(PemFile.read("ca_cert", caCert.get()).certificates());
        } else if (verify) {
            TrustManagerFactory javasOwn = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            javasOwn.init((KeyStore) null);
            authorities.addAll(List.of(((X509TrustManager) javasOwn.getTrustManagers()[0]).getAcceptedIssuers()));
            authorities.addAll(system.authorities());
        }
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate authority : authorities) {
            store.setCertificateEntry(Integer.toString(store.size()), authority);
        }
        return store;
    }
}
