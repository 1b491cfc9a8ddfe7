package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ALLOW;

import com.google.common.base.Ascii;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.core.VerifiedIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who may enter, among those whom the issuer vouches for. An empty list admits them all. */
public record AdmissionList(List<Predicate<VerifiedIdentity>> rules) {
    public static final String REFUSAL =
            "This account is not allowed to use this server. Use another, or ask the server's operator.";

    private static final Pattern DOMAIN = Pattern.compile("(?i)(?:\\*?@|domain:)?([a-z0-9-]+(?:\\.[a-z0-9-]+)+)");
    private static final Pattern ADDRESS = Pattern.compile("(?i)(?:email:)?([^@*:;<>\\s]+@[a-z0-9.-]+)");
    private static final Pattern NAMED = Pattern.compile("(?i)(group|org|team|role):\\s*(\\S.*)");
    private static final Pattern BARE_NAME = Pattern.compile("[^@*:]+");

    public static AdmissionList of(List<String> entries, SignInProvider provider) {
        List<Predicate<VerifiedIdentity>> rules = new ArrayList<>();
        for (String entry : entries) {
            rules.add(
                    rule(entry, provider)
                            .orElseThrow(
                                    () -> new UserException(
                                            HTTP_OAUTH_ALLOW.variable() + ": entry " + (rules.size() + 1)
                                                    + " is not valid. Write ann@example.com, @example.com, group:NAME, role:NAME or org:NAME, with commas between them.")));
        }
        return new AdmissionList(List.copyOf(rules));
    }

    public boolean admits(VerifiedIdentity person) {
        return rules.isEmpty() || rules.stream().anyMatch(rule -> rule.test(person));
    }

    /** What the operator needs to see why a person was refused. */
    public static String whyRefused(VerifiedIdentity person) {
        return HTTP_OAUTH_ALLOW.variable() + " does not list "
                + Json.write(person.address().orElse(person.subject().name()))
                + (person.address().isPresent() ? "" : ", who has no verified address") + ", with groups "
                + Json.write(person.groups())
                + " and roles " + Json.write(person.roles()) + ".";
    }

    /** An entry is of one kind only, so nobody gets in by naming a group after an address or a domain. */
    private static Optional<Predicate<VerifiedIdentity>> rule(String entry, SignInProvider provider) {
        Matcher domain = DOMAIN.matcher(entry);
        if (domain.matches()) {
            String ending = "@" + Ascii.toLowerCase(domain.group(1));
            // A private Google account may bear a work address for ever. Only a managed one has a group: its Workspace.
            return Optional.of(person ->
                    person.address().filter(address -> address.endsWith(ending)).isPresent()
                            && (provider != SignInProvider.GOOGLE
                                    || !person.groups().isEmpty()));
        }
        Matcher address = ADDRESS.matcher(entry);
        if (address.matches()) {
            Optional<String> listed = Optional.of(Ascii.toLowerCase(address.group(1)));
            return Optional.of(person -> person.address().equals(listed));
        }
        Matcher named = NAMED.matcher(entry);
        if (named.matches()) {
            String name = named.group(2);
            return Optional.of(
                    named.group(1).equalsIgnoreCase("role")
                            ? person -> person.roles().contains(name)
                            : person -> isMember(person, name, provider));
        }
        return BARE_NAME.matcher(entry).matches()
                ? Optional.of(person ->
                        isMember(person, entry, provider) || person.roles().contains(entry))
                : Optional.empty();
    }

    private static boolean isMember(VerifiedIdentity person, String group, SignInProvider provider) {
        return person.groups().contains(provider == SignInProvider.GITHUB ? Ascii.toLowerCase(group) : group);
    }
}
