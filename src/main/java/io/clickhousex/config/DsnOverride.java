package io.clickhousex.config;

import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.Credential;
import io.clickhousex.core.Failure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Applies an override to a DSN. No failure quotes a value. */
final class DsnOverride {
    private DsnOverride() {}

    static Dsn apply(Dsn dsn, ConnectionOverride override) {
        if (dsn.embedded().isPresent()
                && (override.address().isPresent()
                        || override.login().isPresent()
                        || !override.roles().isEmpty())) {
            throw new Failure("An embedded profile has no host, login or role to change. Use another profile.");
        }
        Optional<Authority> server = override.address().map(DsnOverride::server);
        Map<String, String> settings = new LinkedHashMap<>(dsn.settings());
        override.settings().forEach((name, value) -> settings.put(requireSetting(name), value));
        return new Dsn(
                dsn.secure(),
                server.map(Authority::host).orElse(dsn.host()),
                server.flatMap(Authority::port).orElse(dsn.port()),
                override.login().map(Credential::user).orElse(dsn.user()),
                override.login().map(Credential::password).orElse(dsn.password()),
                override.database().or(dsn::database),
                options(dsn.options(), override),
                settings,
                dsn.embedded());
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

    private static Authority server(String address) {
        if (address.contains("@") || address.contains("/")) {
            throw new Failure("The call's override names more than a host. Give host or host:port.");
        }
        return Authority.parse(address);
    }

    /** A settings profile could hold any of the others. */
    private static String requireSetting(String name) {
        String folded = Names.fold(name);
        if (!DsnQuery.isSetting(name) || Dsn.OVERRULED.contains(folded) || folded.equals("profile")) {
            throw new Failure("The call's override may not set '" + Names.shown(name) + "'. Remove it.");
        }
        return name;
    }
}
