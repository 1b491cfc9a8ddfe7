package io.clickhousex.core;

import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** A remote caller, as far as an issuer and ClickHouse have vouched for it. Those with neither are one caller. */
public record Caller(Optional<Requester.Subject> subject, Optional<Account> account) {
    /** A login that a profile's server has accepted. On another server, the same name may be somebody else's. */
    public record Account(String profile, String user) {}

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
        return DigestUtils.sha256Hex(key() + id).substring(0, 32);
    }
}
