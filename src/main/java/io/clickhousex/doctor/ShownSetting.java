package io.clickhousex.doctor;

import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.ConnectionOptions;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A setting in force, fit to be pasted into a bug report. */
record ShownSetting(String name, String value, String source) {
    private static final String HIDDEN = "(hidden)";

    /** The profile's fields, with the parts of its DSN where that could be read. */
    static List<ShownSetting> all(Profile profile, Optional<Dsn> dsn) {
        List<ShownSetting> shown = new ArrayList<>();
        for (Setting<?> setting : ProfileSettings.ALL) {
            String source = profile.source(setting);
            if (setting.equals(ProfileSettings.DSN) && dsn.isPresent()) {
                shown.add(new ShownSetting(setting.key(), dsn.get().toString(), source));
                dsn.get()
                        .embedded()
                        .map(ShownSetting::parts)
                        .orElseGet(() -> parts(dsn.get()))
                        .forEach((name, value) -> value.ifPresent(
                                given -> shown.add(new ShownSetting("dsn." + name, text(given), source))));
            } else {
                shown.add(new ShownSetting(setting.key(), value(profile, setting), source));
            }
        }
        return shown;
    }

    private static String value(Profile profile, Setting<?> setting) {
        Object held = profile.get(setting);
        Optional<?> value = held instanceof Optional<?> optional ? optional : Optional.of(held);
        return value.map(given -> setting.secret() ? HIDDEN : text(given)).orElse("(none)");
    }

    private static Map<String, Optional<?>> parts(Dsn dsn) {
        ConnectionOptions options = dsn.options();
        Map<String, Optional<?>> parts = new LinkedHashMap<>();
        parts.put("user", Optional.of(dsn.user()));
        parts.put("password", Optional.of(dsn.password().isEmpty() ? "(none)" : HIDDEN));
        parts.put("access_token", options.accessToken().map(secret -> HIDDEN));
        parts.put("role", Optional.of(String.join(", ", options.roles())).filter(roles -> !roles.isEmpty()));
        parts.put("connect_timeout", options.connectTimeout());
        parts.put("send_receive_timeout", options.sendReceiveTimeout());
        parts.put("compress", options.compress());
        parts.put("client_name", options.clientName());
        parts.put("verify", Optional.of(options.verify()).filter(verify -> dsn.secure()));
        parts.put("ca_cert", options.caCert());
        parts.put("client_cert", options.clientCert());
        parts.put("client_cert_key", options.clientCertKey());
        parts.put("tls_mode", options.tlsMode());
        parts.put("server_host_name", options.serverHostName());
        parts.put("proxy_path", options.proxyPath().map(secret -> HIDDEN));
        parts.put(dsn.secure() ? "https_proxy" : "http_proxy", options.proxy());
        // A misspelt "password" lands among these.
        dsn.settings().keySet().forEach(name -> parts.put(name, Optional.of(HIDDEN)));
        return parts;
    }

    private static Map<String, Optional<?>> parts(EmbeddedDsn dsn) {
        Map<String, Optional<?>> parts = new LinkedHashMap<>();
        parts.put("files", dsn.files().map(EmbeddedDsn::text));
        parts.put("cwd", dsn.cwd().map(EmbeddedDsn::text));
        parts.put("network", Optional.of(dsn.network()));
        parts.put("max_memory", dsn.maxMemory());
        return parts;
    }

    private static String text(Object value) {
        if (value instanceof Path path && !Files.exists(path)) {
            // It may be the password or the key itself.
            return "(no such file)";
        }
        if (value instanceof Duration duration) {
            return duration.toMillis() / 1000.0 + " s";
        }
        return value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value.toString();
    }
}
