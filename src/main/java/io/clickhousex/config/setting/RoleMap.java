package io.clickhousex.config.setting;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.google.common.base.Ascii;
import io.clickhousex.config.input.ScalarParsers;
import io.clickhousex.core.Json;
import io.clickhousex.core.VerifiedIdentity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which ClickHouse roles go with a group, an issuer's role, an address or a domain. */
public record RoleMap(Map<String, List<String>> entries) {
    private static final RoleMap NOBODY = new RoleMap(Map.of());

    /** A map that cannot be read admits nobody, since without one everybody would get the login's rights. */
    static final SettingType<Optional<RoleMap>> TYPE = new SettingType<>(
            "a map such as {\"analysts\": \"reader\"} or analysts=reader,ann@example.com=writer",
            Optional.empty(),
            Optional.of(NOBODY),
            OptionalLong.empty(),
            (text, environment) -> Optional.of(parse(text)).filter(Optional::isPresent));

    private static Optional<RoleMap> parse(String text) {
        Map<String, List<String>> entries = new LinkedHashMap<>();
        if (text.startsWith("{")) {
            try {
                Json.MAPPER
                        .reader()
                        .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                        .readTree(text)
                        .properties()
                        .forEach(entry -> (entry.getValue().isArray()
                                        ? entry.getValue().valueStream()
                                        : Stream.of(entry.getValue()))
                                .forEach(role -> add(entries, entry.getKey(), role.isTextual() ? role.asText() : "")));
            } catch (JsonProcessingException malformed) {
                return Optional.empty();
            }
        } else {
            for (String pair : ScalarParsers.list(text)) {
                int equals = pair.lastIndexOf('=');
                add(entries, pair.substring(0, Math.max(equals, 0)), pair.substring(equals + 1));
            }
        }
        return Optional.of(new RoleMap(entries))
                .filter(map -> !entries.containsKey("") && !map.allRoles().contains(""));
    }

    private static void add(Map<String, List<String>> entries, String key, String role) {
        entries.computeIfAbsent(key.strip(), unused -> new ArrayList<>()).add(role.strip());
    }

    /** Sorted, so that callers with the same roles get the same list. */
    public List<String> rolesOf(VerifiedIdentity caller) {
        return rolesWhere(key -> fits(key, caller));
    }

    public List<String> allRoles() {
        return rolesWhere(key -> true);
    }

    private List<String> rolesWhere(Predicate<String> key) {
        return entries.keySet().stream()
                .filter(key)
                .map(entries::get)
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .toList();
    }

    /** A bare key with an @ never fits a group, which anybody might have named after an address. */
    private static boolean fits(String key, VerifiedIdentity caller) {
        if (key.startsWith("group:")) {
            return caller.groups().contains(key.substring("group:".length()));
        }
        if (key.startsWith("role:")) {
            return caller.roles().contains(key.substring("role:".length()));
        }
        if (key.startsWith("org:") || key.startsWith("team:")) {
            // GitHub's names have no case, and arrive in lower case.
            return caller.groups().contains(Ascii.toLowerCase(key.substring(key.indexOf(':') + 1)));
        }
        if (!key.contains("@")) {
            return caller.groups().contains(key) || caller.roles().contains(key);
        }
        String folded = Ascii.toLowerCase(key);
        return caller.address()
                .filter(address -> key.startsWith("@") ? address.endsWith(folded) : address.equals(folded))
                .isPresent();
    }

    @Override
    public String toString() {
        return entries.isEmpty() ? "an empty map, which admits nobody" : Json.write(entries);
    }
}
