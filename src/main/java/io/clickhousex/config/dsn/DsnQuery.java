package io.clickhousex.config.dsn;

import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.config.input.ScalarParsers;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What follows a DSN's question mark, split into our own options and ClickHouse's settings. */
final class DsnQuery {
    private static final Set<String> OPTIONS = Set.of(
            "user",
            "username",
            "password",
            "database",
            "connect_timeout",
            "send_receive_timeout",
            "secure",
            "verify",
            "ca_cert",
            "client_cert",
            "client_cert_key",
            "tls_mode",
            "server_host_name",
            "proxy_path",
            "http_proxy",
            "https_proxy",
            "role",
            "access_token",
            "compress",
            "client_name");

    /** ClickHouse reads these from the URL too, and they would change what a call runs or how it answers. */
    private static final Set<String> REQUEST_PARAMETERS = Set.of(
            "query",
            "query_id",
            "default_format",
            "format",
            "output_format",
            "param_*",
            "session_id",
            "session_check",
            "session_timeout",
            "close_session",
            "decompress",
            "stacktrace",
            "client_protocol_version");

    private static final Pattern SETTING_NAME = Pattern.compile("[A-Za-z_][\\w.]*+");

    private final Map<String, String> options = new HashMap<>();
    private final List<String> roles = new ArrayList<>();
    private final Map<String, String> settings = new LinkedHashMap<>();

    DsnQuery(String query) {
        for (String pair : query.split("&", -1)) {
            if (!pair.isBlank()) {
                add(pair);
            }
        }
    }

    Optional<String> text(String option) {
        return Optional.ofNullable(options.get(option));
    }

    <T> Optional<T> typed(String option, String expected, Function<String, Optional<T>> parser) {
        return text(option)
                .map(text -> parser.apply(text)
                        .orElseThrow(() ->
                                new UserException(words -> words.dsnOption(option) + " must be " + expected + ".")));
    }

    Optional<Boolean> flag(String option) {
        return typed(option, ScalarParsers.BOOLEANS, ScalarParsers::bool);
    }

    /** Refuses every other option of ours. */
    void requireOnly(String option, String reason) {
        Stream.concat(options.keySet().stream(), roles.stream().map(role -> "role"))
                .filter(name -> !name.equals(option))
                .findFirst()
                .ifPresent(name -> {
                    throw new UserException(reason + " Remove its " + name + ".");
                });
    }

    List<String> roles() {
        return roles;
    }

    Map<String, String> settings() {
        return settings;
    }

    private void add(String pair) {
        String[] parts = pair.split("=", 2);
        String name = PercentEncoding.decode(parts[0]).strip();
        boolean isOption = OPTIONS.contains(NameRules.fold(name));
        // In user:1?a=b@host, the "setting" is the end of a password.
        if (!isOption && pair.contains("@")) {
            throw PercentEncoding.ambiguous();
        }
        if (parts.length < 2 || !SETTING_NAME.matcher(name).matches()) {
            throw new UserException(
                    "An option of the DSN is not name=value. Join options with &, and write an & in a value as %26.");
        }
        String value = PercentEncoding.decode(parts[1]);
        if (isOption) {
            addOption(NameRules.fold(name), value);
        } else {
            addSetting(name, value);
        }
    }

    private void addOption(String name, String typed) {
        boolean isPassword = name.equals("password");
        String value = isPassword ? typed : typed.strip();
        if (value.isEmpty()) {
            return;
        }
        if (!isPassword) {
            requireOneLine(name, value);
        }
        if (name.equals("role")) {
            roles.add(value);
        } else if (!value.equals(options.computeIfAbsent(name.equals("username") ? "user" : name, unused -> value))) {
            throw givenTwice(name);
        }
    }

    private void addSetting(String name, String value) {
        String family = NameRules.fold(name).startsWith("param_") ? "param_*" : NameRules.fold(name);
        if (REQUEST_PARAMETERS.contains(family)) {
            throw new UserException(
                    "The DSN sets " + family + ", which belongs to a single request and is not a setting. Remove it.");
        }
        if (!value.equals(settings.computeIfAbsent(name, unused -> value))) {
            throw givenTwice("a setting");
        }
    }

    /** Whether ClickHouse would read a URL parameter of this name as a setting. */
    static boolean isSetting(String name) {
        String folded = NameRules.fold(name);
        return SETTING_NAME.matcher(name).matches()
                && !OPTIONS.contains(folded)
                && !REQUEST_PARAMETERS.contains(folded)
                && !folded.startsWith("param_");
    }

    /** These values travel in HTTP headers. */
    static String requireOneLine(String name, String value) {
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new UserException(words -> words.dsnOption(name) + " holds a control character. Remove it.");
        }
        return value;
    }

    static UserException givenTwice(String what) {
        return new UserException("The DSN gives " + what + " twice, with different values. Keep one.");
    }
}
