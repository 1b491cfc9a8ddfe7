package io.clickhousex.clickhouse.tls;

import io.clickhousex.config.input.Environment;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Reads only what the operating system has in force: its certificate folders also hold roots that were switched off. */
final class SystemStore {
    /** Of Debian and Alpine, Red Hat, SUSE, and macOS and the BSDs. */
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final List<String> NATIVE_STORES = List.of("Windows-ROOT", "KeychainStore");

    private SystemStore() {}

    static List<Certificate> read(Environment environment) {
        List<Certificate> authorities = new ArrayList<>();
        Stream.concat(environment.get("SSL_CERT_FILE").stream(), BUNDLES.stream())
                .map(File::new)
                .filter(file -> file.isFile() && file.canRead() && file.length() > 0)
                .findFirst()
                .ifPresent(bundle ->
                        authorities.addAll(PemFile.read("The system's trust store (SSL_CERT_FILE)", bundle.toPath())
                                .certificates()));
        for (String type : NATIVE_STORES) {
            if (Security.getProviders("KeyStore." + type) != null) {
                authorities.addAll(nativeStore(type));
            }
        }
        return authorities;
    }

    private static List<Certificate> nativeStore(String type) {
        try {
            KeyStore store = KeyStore.getInstance(type);
            store.load(null, null);
            List<Certificate> authorities = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                if (store.isCertificateEntry(alias)) {
                    authorities.add(store.getCertificate(alias));
                }
            }
            return authorities;
        } catch (GeneralSecurityException | IOException locked) {
            // Java's store may still know the server. If not, that error points to ca_cert.
            return List.of();
        }
    }
}
