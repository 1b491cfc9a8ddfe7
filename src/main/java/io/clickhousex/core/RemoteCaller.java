package io.clickhousex.core;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A remote caller, as far as an issuer and ClickHouse have vouched for it. Those with neither are one caller.
 *
 * @param route a digest of its mapped roles and of where a plugin sent it, which may be all that tells two tenants apart
 */
public record RemoteCaller(Optional<Requester.Subject> subject, Optional<Account> account, String route) {
    public RemoteCaller(Optional<Requester.Subject> subject, Optional<Account> account) {
        this(subject, account, "");
    }

    /** A login that a profile's server has accepted. On another server, the same name may be somebody else's. */
    public record Account(String profile, String user) {}

    /** Settings and timeouts do not count, since they may differ from call to call. */
    public RemoteCaller routed(ConnectionOverride override) {
        List<?> place = List.of(
                override.address().stream().toList(),
                override.login()
                        .map(login -> List.of(login.user(), login.password()))
                        .orElse(List.of()),
                override.database().stream().toList(),
                override.roles());
        return place.stream().allMatch(List.of()::equals)
                ? this
                : new RemoteCaller(subject, account, DigestUtils.sha256Hex(Json.write(place)));
    }

    /** Whoever loses a role loses the files that were made in it. */
    public RemoteCaller inRoles(Map<String, List<String>> byProfile) {
        return byProfile.isEmpty()
                ? this
                : new RemoteCaller(
                        subject, account, DigestUtils.sha256Hex(route + Json.write(new TreeMap<>(byProfile))));
    }

    public boolean isNamed() {
        return subject.isPresent() || account.isPresent();
    }

    /** The same on every replica, and different for every caller. */
    public String key() {
        return Json.write(Arrays.asList(
                subject.map(Requester.Subject::issuer).orElse(null),
                subject.map(Requester.Subject::name).orElse(null),
                account.map(Account::profile).orElse(null),
                account.map(Account::user).orElse(null)));
    }

    /** The name on disk of what this caller knows by the id. The same id leads another caller to no file. */
    public String fileName(String id) {
        return DigestUtils.sha256Hex(route + key() + id).substring(0, 32);
    }
}
