package io.clickhousex.config.dsn;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.ScalarParsers;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.UserException;
import io.clickhousex.core.UserMessage;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The options of a DSN that shape the connection.
 *
 * @param tlsMode present exactly when there is a client certificate
 * @param proxyPath without slashes at its ends
 * @param proxy the one for the connection's scheme
 */
public record ConnectionOptions(
        Optional<Duration> connectTimeout,
        Optional<Duration> sendReceiveTimeout,
        boolean verify,
        Optional<Path> caCert,
        Optional<Path> clientCert,
        Optional<Path> clientCertKey,
        Optional<TlsMode> tlsMode,
        Optional<String> serverHostName,
        Optional<String> proxyPath,
        Optional<HttpProxy> proxy,
        List<String> roles,
        Optional<String> accessToken,
        Optional<Boolean> compress,
        Optional<String> clientName) {
    private static final Set<String> CODECS = Set.of("lz4", "zstd", "gzip", "br", "deflate");
    private static final String SECONDS = "a number of seconds above 0";

    public ConnectionOptions {
        roles = List.copyOf(roles);
    }

    static ConnectionOptions read(DsnQuery query, boolean secure, Environment environment) {
        boolean verify = query.flag("verify").orElse(true);
        boolean hasCertificate = query.text("client_cert").isPresent();
        require(
                query,
                "ca_cert",
                secure && verify,
                words -> words.term(MessageTerm.TLS) + " and " + words.term(MessageTerm.VERIFICATION));
        require(query, "client_cert", secure, words -> words.term(MessageTerm.TLS));
        require(query, "client_cert_key", hasCertificate, words -> words.setting("client_cert"));
        require(query, "tls_mode", hasCertificate, words -> words.setting("client_cert"));
        String proxyOption = secure ? "https_proxy" : "http_proxy";
        return new ConnectionOptions(
                query.typed("connect_timeout", SECONDS, ConnectionOptions::seconds),
                query.typed("send_receive_timeout", SECONDS, ConnectionOptions::seconds),
                verify,
                query.typed("ca_cert", "a path", text -> ScalarParsers.path(text, environment)),
                query.typed("client_cert", "a path", text -> ScalarParsers.path(text, environment)),
                query.typed("client_cert_key", "a path", text -> ScalarParsers.path(text, environment)),
                query.typed("tls_mode", "mutual, proxy or strict", text -> ScalarParsers.constant(TlsMode.class, text))
                        .or(() -> hasCertificate ? Optional.of(TlsMode.MUTUAL) : Optional.empty()),
                query.typed(
                        "server_host_name",
                        "a host name",
                        text -> Optional.of(text).filter(name -> name.matches("[\\w.:-]++"))),
                query.text("proxy_path")
                        .map(path -> path.replaceAll("^/++|(?<!/)/++$", ""))
                        .filter(path -> !path.isEmpty()),
                query.text(proxyOption).map(url -> HttpProxy.parse(proxyOption, url)),
                query.roles(),
                query.text("access_token"),
                query.typed("compress", "true, false or a codec such as lz4", ConnectionOptions::compression),
                query.text("client_name"));
    }

    private static void require(DsnQuery query, String option, boolean met, UserMessage need) {
        if (!met && query.text(option).isPresent()) {
            throw new UserException(words -> words.dsnOption(option) + " needs " + need.in(words)
                    + ". Use that, or remove " + words.setting(option) + ".");
        }
    }

    private static Optional<Duration> seconds(String text) {
        return Optional.of(text)
                .filter(number -> number.matches("[0-9]{1,6}(\\.[0-9]{1,9})?"))
                .map(number -> Duration.ofMillis(
                        new BigDecimal(number).movePointRight(3).longValue()))
                .filter(duration -> !duration.isZero());
    }

    private static Optional<Boolean> compression(String text) {
        return CODECS.contains(NameRules.fold(text)) ? Optional.of(true) : ScalarParsers.bool(text);
    }

    /** Leaves out the token, and the proxy path, which may hold one. */
    @Override
    public String toString() {
        return "ConnectionOptions[verify=" + verify + ", tlsMode=" + tlsMode + ", proxy=" + proxy + "]";
    }
}
