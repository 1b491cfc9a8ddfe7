package io.clickhousex.http.signin;

import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One person's sign-in with one client.
 *
 * @param turn how many codes and refresh tokens it has used up
 * @param endsAt in seconds of the epoch
 */
record SignInSession(
        String id, int turn, long endsAt, String client, List<String> scopes, Person person, ProviderGrant grant) {
    /** An identity in a form that JSON can hold. */
    record Person(Requester.Subject subject, @Nullable String address, Set<String> groups, Set<String> roles) {
        static Person of(VerifiedIdentity identity) {
            return new Person(identity.subject(), identity.address().orElse(null), identity.groups(), identity.roles());
        }
    }

    VerifiedIdentity identity() {
        return new VerifiedIdentity(
                person.subject(), Optional.ofNullable(person.address()), person.groups(), person.roles());
    }

    SignInSession with(VerifiedIdentity identity, ProviderGrant renewed) {
        return new SignInSession(id, turn, endsAt, client, scopes, Person.of(identity), renewed);
    }

    SignInSession nextTurn() {
        return new SignInSession(id, turn + 1, endsAt, client, scopes, person, grant);
    }
}
