package io.clickhousex.config.dsn;

import io.clickhousex.config.setting.NameRules;
import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.UserException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Applies an override to a DSN. No failure quotes a value. */
public final class DsnOverride {
    private DsnOverride() {}

    public static Dsn apply(Dsn dsn, ConnectionOverride override) {
        if (dsn.embedded().isPresent()
                && (override.address().isPresent()
                        || override.login().isPresent()
                        || !override.roles().isEmpty())) {
            throw new UserException("An embedded profile has no host, login or role to change. Use another profile.");
        }
        Optional<DsnAuthority> server = override.address().map(DsnOverride::server);
        Map<String, String> settings = new LinkedHashMap<>(dsn.settings());
        override.settings().forEach((name, value) -> settings.put(requireSetting(name), value));
        return new Dsn(
                dsn.secure(),
                server.map(DsnAuthority::host).orElse(dsn.host()),
                server.flatMap(DsnAuthority::port).orElse(dsn.port()),
                override.login().map(ClaimedLogin::user).orElse(dsn.user()),
                override.login().map(ClaimedLogin::password).orElse(dsn.password()),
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
