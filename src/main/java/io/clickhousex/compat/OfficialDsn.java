package io.clickhousex.compat;

import static io.clickhousex.config.input.PercentEncoding.encode;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.UserException;
import java.util.List;
import java.util.Locale;

/** The official server's connection variables as one DSN. */
final class OfficialDsn {
    /** Options whose variable is {@code CLICKHOUSE_} and their name. */
    static final List<String> OPTIONS = List.of(
            "database",
            "role",
            "proxy_path",
            "server_host_name",
            "ca_cert",
            "client_cert",
            "client_cert_key",
            "tls_mode");

    static final int MAX_SECONDS = 999_999;

    private OfficialDsn() {}

    static String of(OfficialVariables variables, int querySeconds) {
        boolean secure = variables.flag("CLICKHOUSE_SECURE", true);
        int silence = Math.min(querySeconds + 5, 300);
        StringBuilder dsn = new StringBuilder(secure ? "https://" : "http://")
                .append(encode(variables.required("CLICKHOUSE_USER").strip()))
                .append(':')
                .append(isMutual(variables) ? "" : encode(variables.required("CLICKHOUSE_PASSWORD")))
                .append('@')
                .append(host(variables))
                .append(':')
                .append(variables.number("CLICKHOUSE_PORT", secure ? 8443 : 8123, 65_535))
                .append("?verify=")
                .append(variables.flag("CLICKHOUSE_VERIFY", true))
                .append("&connect_timeout=")
                .append(variables.number("CLICKHOUSE_CONNECT_TIMEOUT", 30, MAX_SECONDS))
                .append("&send_receive_timeout=")
                .append(variables.number("CLICKHOUSE_SEND_RECEIVE_TIMEOUT", silence, MAX_SECONDS));
        for (String option : OPTIONS) {
            variables.text(variable(option)).ifPresent(value -> dsn.append("&" + option + "=" + encode(value)));
        }
        try {
            var unused = Dsn.parse(dsn.toString());
        } catch (UserException unusable) {
            variables.fault(unusable.messageIn(new OfficialVocabulary()));
        }
        return dsn.toString();
    }

    static String variable(String option) {
        return "CLICKHOUSE_" + option.toUpperCase(Locale.ROOT);
    }

    private static boolean isMutual(OfficialVariables variables) {
        return variables.text("CLICKHOUSE_CLIENT_CERT").isPresent()
                && variables.text("CLICKHOUSE_TLS_MODE").orElse("mutual").equalsIgnoreCase("mutual");
    }

    private static String host(OfficialVariables variables) {
        String host = variables.text("CLICKHOUSE_HOST").orElse("");
        if (host.matches("[\\w.-]++|\\[[0-9A-Fa-f:.]++]")) {
            return host;
        }
        if (host.matches("[0-9A-Fa-f]*+:[0-9A-Fa-f]*+:[0-9A-Fa-f:.]*+")) {
            return "[" + host + "]";
        }
        variables.fault(
                host.isEmpty()
                        ? "CLICKHOUSE_HOST is not set."
                        : "CLICKHOUSE_HOST must be a bare name or address. Use CLICKHOUSE_SECURE and CLICKHOUSE_PORT for the rest.");
        return "host.invalid";
    }
}
