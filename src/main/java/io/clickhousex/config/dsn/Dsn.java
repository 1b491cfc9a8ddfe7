package io.clickhousex.config.dsn;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.UserException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code scheme://user:password@host:port/database?name=value}, decoded.
 *
 * @param host without IPv6 brackets
 * @param settings ClickHouse settings, in the order given
 * @param embedded present for {@code chdb://}, whose address and login are known only once its engine runs
 */
public record Dsn(
        boolean secure,
        String host,
        int port,
        String user,
        String password,
        Optional<String> database,
        ConnectionOptions options,
        Map<String, String> settings,
        Optional<EmbeddedDsn> embedded) {
    /** Settings with which a server from 26.8 rewrites a query, or changes the form of its answer. */
    public static final List<String> RESHAPING = List.of(
            "select",
            "filter",
            "order",
            "sort",
            "page",
            "compression",
            "format",
            "input_format",
            "output_format",
            "framing_output_format",
            "run_query_in_background");

    /** Settings that are never passed on: the caps, and what would hide rows behind their back. */
    public static final Set<String> OVERRULED = Stream.concat(
                    RESHAPING.stream(),
                    Stream.of(
                            "readonly",
                            "max_execution_time",
                            "max_result_rows",
                            "limit",
                            "offset",
                            "cancel_http_readonly_queries_on_client_close"))
            .collect(Collectors.toUnmodifiableSet());

    public Dsn {
        settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
        if (options.accessToken().isPresent() && !password.isEmpty()) {
            throw new UserException("There is both a password and an access_token. Keep one.");
        }
    }

    /** Throws a {@link UserException} that gives the cause and quotes nothing of the text. */
    public static Dsn parse(String text) {
        return parse(text, Environment.ofProcess());
    }

    public static Dsn parse(String text, Environment environment) {
        return DsnParser.parse(text, environment);
    }

    /** {@code host:port}, with an IPv6 address in brackets. */
    public String address() {
        return DsnAuthority.address(host, port);
    }

    public Dsn closing(List<Path> folders) {
        Optional<EmbeddedDsn> closed = embedded.map(own -> own.closing(folders));
        return new Dsn(secure, host, port, user, password, database, options, settings, closed);
    }

    public Dsn withPassword(String replacement) {
        return new Dsn(secure, host, port, user, replacement, database, options, settings, embedded);
    }

    /** This one's database and settings, with the address and the login of a running engine. */
    public Dsn servedAt(String engineDsn) {
        Dsn at = parse(engineDsn);
        return new Dsn(at.secure, at.host, at.port, at.user, at.password, database, at.options, settings, embedded);
    }

    @Override
    public String toString() {
        if (embedded.isPresent()) {
            return embedded.get().toString();
        }
        return (secure ? "https://" : "http://")
                + address()
                + database.map(name -> "/" + name).orElse("");
    }

    /** No failure quotes a value. */
    public Dsn with(ConnectionOverride override) {
        if (embedded.isPresent()
                && (override.address().isPresent()
                        || override.login().isPresent()
                        || !override.roles().isEmpty())) {
            throw new UserException("An embedded profile has no host, login or role to change. Use another profile.");
        }
        Optional<DsnAuthority> server = override.address().map(Dsn::server);
        Map<String, String> merged = new LinkedHashMap<>(settings);
        override.settings().forEach((name, value) -> merged.put(requireSetting(name), value));
        return new Dsn(
                secure,
                server.map(DsnAuthority::host).orElse(host),
                server.flatMap(DsnAuthority::port).orElse(port),
                override.login().map(ClaimedLogin::user).orElse(user),
                override.login().map(ClaimedLogin::password).orElse(password),
                override.database().or(() -> database),
                options(options, override),
                merged,
                embedded);
    }

    /** A token or a client certificate would log in as the DSN's user, whatever name went with it. */
    private static ConnectionOptions options(ConnectionOptions given, ConnectionOverride override) {
        boolean ownLogin = override.login().isPresent();
        return new ConnectionOptions(
                override.connectTimeout().or(given::connectTimeout),
                given.sendReceiveTimeout(),
                given.verify(),
                given.caCert(),
                given.clientCert(),
                given.clientCertKey(),
                given.tlsMode().map(mode -> ownLogin && mode == TlsMode.MUTUAL ? TlsMode.STRICT : mode),
                override.address().isPresent() ? Optional.empty() : given.serverHostName(),
                given.proxyPath(),
                given.proxy(),
                override.roles().isEmpty() ? given.roles() : override.roles(),
                ownLogin ? Optional.empty() : given.accessToken(),
                given.compress(),
                given.clientName());
    }

    private static DsnAuthority server(String address) {
        if (address.contains("@") || address.contains("/")) {
            throw new UserException("The call's override names more than a host. Give host or host:port.");
        }
        return DsnAuthority.parse(address);
    }

    /** A settings profile could hold any of the others. */
    private static String requireSetting(String name) {
        String folded = NameRules.fold(name);
        if (!DsnQuery.isSetting(name) || Dsn.OVERRULED.contains(folded) || folded.equals("profile")) {
            throw new UserException("The call's override may not set '" + NameRules.shown(name) + "'. Remove it.");
        }
        return name;
    }
}
