package io.clickhousex.core;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Who sent a request, as far as its transport can vouch. A login among the headers is only a claim.
 *
 * @param remote whether the sender cannot reach this machine's files
 * @param identity from a verified OAuth token
 * @param mayWrite false for a token that lacks the write scope
 * @param headers by lower-case name
 * @param account that login, if ClickHouse has lately accepted it
 * @param baseUrl what the sender's links to this server start with
 */
public record Requester(
        boolean remote,
        Optional<VerifiedIdentity> identity,
        boolean mayWrite,
        Map<String, List<String>> headers,
        Optional<RemoteCaller.Account> account,
        String baseUrl) {
    public static final Requester LOCAL = new Requester(false, Optional.empty(), true, Map.of());

    public record Subject(String issuer, String name) {}

    public Requester {
        headers = Map.copyOf(headers);
    }

    public Requester(
            boolean remote, Optional<VerifiedIdentity> identity, boolean mayWrite, Map<String, List<String>> headers) {
        this(remote, identity, mayWrite, headers, Optional.empty(), "");
    }

    public Requester arrived(Optional<RemoteCaller.Account> accepted, String url) {
        return new Requester(remote, identity, mayWrite, headers, accepted, url);
    }

    public Optional<Subject> subject() {
        return identity.map(VerifiedIdentity::subject);
    }

    public RemoteCaller caller() {
        return new RemoteCaller(subject(), account);
    }

    public List<String> header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    }

    public void checkMayWrite() {
        if (!mayWrite) {
            throw new UserException("This token may not write. Sign in again with the write scope.");
        }
    }

    /** Leaves out the headers, which hold secrets. */
    @Override
    public String toString() {
        return "Requester[remote=" + remote + ", subject=" + subject() + "]";
    }
}
