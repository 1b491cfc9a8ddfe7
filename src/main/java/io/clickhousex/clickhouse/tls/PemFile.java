package io.clickhousex.clickhouse.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.airlift.security.pem.PemReader;
import io.clickhousex.config.input.SmallFile;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import org.apache.hc.core5.ssl.SSLContextBuilder;

/** The text of a PEM file. Failures name the option that gave the file, and quote neither its path nor its text. */
public final class PemFile {
    private final String option;
    private final String text;

    private PemFile(String option, String text) {
        this.option = option;
        this.text = text;
    }

    public static PemFile read(String option, Path file) {
        try {
            // PEM is ASCII, so dropping the rest also undoes UTF-16 and a byte order mark.
            String ascii = new String(SmallFile.read(file), ISO_8859_1).replaceAll("[^\\p{Print}\\r\\n]", "");
            return new PemFile(option, ascii.lines().map(String::strip).collect(joining("\n")));
        } catch (UserException unreadable) {
            throw new UserException(words -> words.setting(option) + ": " + unreadable.getMessage());
        }
    }

    /** At least one, in the file's order. */
    public List<X509Certificate> certificates() {
        try {
            List<X509Certificate> certificates = PemReader.readCertificateChain(text);
            if (certificates.isEmpty()) {
                throw failure("holds no PEM certificate. Convert it with openssl x509.");
            }
            return certificates;
        } catch (CertificateException | IllegalArgumentException e) {
            throw failure("holds a damaged certificate. Copy it again.");
        }
    }

    /** For a client or a server that presents this file's chain. The key, in PKCS#8, PKCS#1 or EC form, is in this file unless it has its own. */
    public SSLContextBuilder presentIn(SSLContextBuilder context, Optional<PemFile> ownKeyFile) {
        PemFile keyFile = ownKeyFile.orElse(this);
        List<X509Certificate> chain = certificates();
        PrivateKey key = keyFile.privateKey();
        if (!belongTogether(key, chain.get(0))) {
            throw new UserException(words -> words.setting(keyFile.option)
                    + ": The file holds a key that does not match the first certificate in " + words.setting(option)
                    + ".");
        }
        try {
            // Unlike PKCS#12, this kind spends no time on stretching the empty password.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("identity", key, new char[0], chain.toArray(Certificate[]::new));
            return context.loadKeyMaterial(store, new char[0]);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This Java cannot hold a key", e);
        }
    }

    private PrivateKey privateKey() {
        if (!text.contains("PRIVATE KEY-")) {
            throw failure("holds no PEM private key. Add the key, or name its file.");
        }
        if (text.contains("BEGIN ENCRYPTED") || text.contains("4,ENCRYPTED")) {
            throw failure("holds a key with a passphrase. Remove that with openssl pkey.");
        }
        try {
            return PemReader.loadPrivateKey(text, Optional.empty());
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw failure("holds a key that is damaged, or neither RSA nor EC. Use another.");
        }
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
        try {
            String algorithm = key.getAlgorithm().equals("EC") ? "ECDSA" : key.getAlgorithm();
            Signature signature = Signature.getInstance("SHA256with" + algorithm);
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException otherKind) {
            return false;
        }
    }

    private UserException failure(String fault) {
        return new UserException(words -> words.setting(option) + ": The file " + fault);
    }
}
