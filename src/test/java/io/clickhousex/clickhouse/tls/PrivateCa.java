package io.clickhousex.clickhouse.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import org.apache.hc.core5.ssl.SSLContextBuilder;

/** An authority of the test's own, and its certificates as OpenSSL writes them. */
public record PrivateCa(Path folder) {
    public static final String SERVER_NAME = "clickhouse.test";

    public static PrivateCa create(Path folder) throws IOException {
        PrivateCa ca = new PrivateCa(folder);
        for (String name : List.of("ca", "stranger", "named", "loopback", "ec")) {
            ca.openssl("ecparam -name prime256v1 -genkey -out " + name + ".key");
        }
        ca.openssl("req -x509 -new -key ca.key -subj /CN=ca -days 2 -out ca.crt");
        ca.openssl("req -x509 -new -key stranger.key -subj /CN=stranger -days 2 -out stranger.crt");
        ca.openssl("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048 -out rsa.key");
        ca.openssl("rsa -traditional -in rsa.key -out rsa-pkcs1.key");
        ca.openssl("pkcs8 -topk8 -nocrypt -in ec.key -out ec-pkcs8.key");
        ca.openssl("pkcs8 -topk8 -in ec.key -passout pass:phrase -out locked.key");
        ca.issue("named", "DNS:" + SERVER_NAME);
        ca.issue("loopback", "IP:127.0.0.1");
        ca.issue("rsa", "DNS:client.test");
        ca.issue("ec", "DNS:client.test");
        return ca;
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    public SSLServerSocket listen(String name, boolean needsClientCertificate)
            throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "ca", PemFile.read("ca", file("ca.crt")).certificates().get(0));
        SSLContext context = PemFile.read("certificate", file(name + ".crt"))
                .presentIn(SSLContextBuilder.create(), Optional.of(PemFile.read("key", file(name + ".key"))))
                .loadTrustMaterial(trusted, null)
                .build();
        var listener = (SSLServerSocket)
                context.getServerSocketFactory().createServerSocket(0, 100, InetAddress.getLoopbackAddress());
        listener.setNeedClientAuth(needsClientCertificate);
        return listener;
    }

    private void issue(String name, String alternativeName) throws IOException {
        Files.writeString(file("names.ext"), "subjectAltName=" + alternativeName);
        openssl("req -new -key %1$s.key -subj /CN=%1$s -out request.csr".formatted(name));
        openssl("x509 -req -in request.csr -CA ca.crt -CAkey ca.key -CAcreateserial -extfile names.ext -out " + name
                + ".crt");
    }

    private void openssl(String arguments) throws IOException {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" ", -1))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }
}
