package io.clickhousex.doctor;

import static io.clickhousex.config.setting.ServerSettings.HTTP_ALLOWED_HOSTS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ALLOW;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.UserException;
import io.clickhousex.http.RemoteServer;
import io.clickhousex.http.exchange.WebUrl;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The OAuth settings of a remote server.
 *
 * @param facts by name, with no secret
 */
record SignInCheckup(Map<String, String> facts, List<String> warnings, Optional<String> error) {
    /** Nothing if OAuth is not set up. */
    static Optional<SignInCheckup> of(Config config, SystemTrust trust) {
        boolean isMentioned = ServerSettings.HTTP.stream()
                .anyMatch(setting -> setting.key().startsWith("http_oauth_") && config.isGiven(setting));
        if (!isMentioned) {
            return Optional.empty();
        }
        try {
            Map<String, String> facts = new LinkedHashMap<>(RemoteServer.examineOAuth(config, trust));
            List<String> allowed = config.get(HTTP_OAUTH_ALLOW);
            facts.put(
                    "who_may_enter",
                    allowed.isEmpty() ? "everyone whom the provider accepts" : String.join(", ", allowed));
            return Optional.of(new SignInCheckup(facts, warnings(config), Optional.empty()));
        } catch (UserException fault) {
            return Optional.of(new SignInCheckup(Map.of(), List.of(), Optional.of(fault.getMessage())));
        }
    }

    private static List<String> warnings(Config config) {
        List<String> warnings = new ArrayList<>();
        if (config.get(HTTP_OAUTH_PROVIDER) == SignInProvider.ENTRA
                && config.get(HTTP_OAUTH_ALLOW).stream().anyMatch(entry -> entry.matches(".*[@.].*"))) {
            warnings.add(
                    "Entra's addresses count only if the app's ID token has the optional claims email and xms_edov.");
        }
        if (config.signsIn()
                && config.get(HTTP_ALLOWED_HOSTS).isEmpty()
                && !WebUrl.of(config, HTTP_PUBLIC_URL).map(WebUrl::isLoopback).orElse(true)) {
            warnings.add("Requests for the public URL's host are refused until " + HTTP_ALLOWED_HOSTS.variable()
                    + " lists it.");
        }
        return warnings;
    }
}
