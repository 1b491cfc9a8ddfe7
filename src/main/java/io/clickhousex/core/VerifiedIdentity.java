package io.clickhousex.core;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.Set;

/**
 * What an issuer has vouched for about a caller.
 *
 * @param address the email address, in lower case, and only if the issuer has verified it
 * @param groups the names or ids of groups, or GitHub's organisations and teams
 * @param roles the issuer's roles, which are not ClickHouse's
 */
public record VerifiedIdentity(
        Requester.Subject subject, Optional<String> address, Set<String> groups, Set<String> roles) {
    public VerifiedIdentity {
        // Lower-casing all of Unicode would turn the Kelvin sign into somebody else's k.
        address = address.map(Ascii::toLowerCase);
        groups = Set.copyOf(groups);
        roles = Set.copyOf(roles);
    }

    public VerifiedIdentity(String issuer, String subject) {
        this(new Requester.Subject(issuer, subject), Optional.empty(), Set.of(), Set.of());
    }

    /** How ClickHouse's log and quotas know the person. */
    public String name() {
        return address.orElse(subject.name());
    }
}
