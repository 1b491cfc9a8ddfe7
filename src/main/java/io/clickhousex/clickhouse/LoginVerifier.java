package io.clickhousex.clickhouse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.RemoteCaller.Account;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Has ClickHouse judge the logins that remote callers claim. Only profiles with {@code credentials: caller} are asked. */
public final class LoginVerifier {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int MAX_REMEMBERED = 4_096;
    private static final int MAX_CHECKS = 32;

    private final Gateways gateways;
    private final List<Profile> judges;
    /** These checks precede every limit on a caller, so they have one of their own. */
    private final Semaphore checks = new Semaphore(MAX_CHECKS, true);

    private final Cache<ClaimedLogin, Account> accepted = CacheBuilder.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterWrite(CatalogCache.LIFE)
            .build();

    LoginVerifier(Gateways gateways, SharedThreads threads) {
        this.gateways = gateways;
        judges = gateways.profiles().stream().filter(Profile::logsInAsCaller).toList();
        threads.everyMinute(accepted::cleanUp);
    }

    /** Where no profile takes a caller's login, the headers mean nothing. */
    public boolean claimsLogin(Requester requester) {
        return !judges.isEmpty() && LoginHeaders.areIn(requester);
    }

    /** The claimed login, if a server has lately accepted it. A fault is left for the call to meet. */
    public Optional<Account> recentlyAccepted(Requester requester) {
        if (!claimsLogin(requester)) {
            return Optional.empty();
        }
        try {
            ClaimedLogin login = LoginHeaders.read(requester);
            return Optional.ofNullable(accepted.getIfPresent(login)).or(() -> check(login));
        } catch (UserException notAccepted) {
            return Optional.empty();
        }
    }

    /**
     * The claimed user and a host, where a plugin has sent that login to a host that accepts it. This is good for
     * counting calls alone: on a profile's own server the name may be somebody else's.
     */
    public Optional<String> acceptedElsewhere(Requester requester) {
        try {
            ClaimedLogin login = LoginHeaders.read(requester);
            return gateways.overrideGateways().hostAccepting(login).map(host -> login.user() + "@" + host);
        } catch (UserException malformed) {
            return Optional.empty();
        }
    }

    /** To whom a file made on the profile belongs. Throws a {@link UserException} unless a claimed login is accepted now. */
    public RemoteCaller owner(Profile profile, CallContext call) {
        Requester requester = call.requester();
        if (!claimsLogin(requester)) {
            return caller(call, Optional.empty());
        }
        List<Profile> asked = profile.logsInAsCaller() ? List.of(profile) : judges;
        Account account = first(asked, LoginHeaders.read(requester), Optional.empty(), call);
        return caller(call, Optional.of(account));
    }

    /**
     * The requester as the caller who has a certain file. ClickHouse is asked each time, so a dropped login reads no
     * more, and a wrong key cannot tell a file that exists from one that does not.
     */
    public Optional<RemoteCaller> owning(Predicate<RemoteCaller> hasFile, CallContext call) {
        Requester requester = call.requester();
        if (!claimsLogin(requester)) {
            return Optional.of(caller(call, Optional.empty())).filter(hasFile);
        }
        ClaimedLogin login = LoginHeaders.read(requester);
        for (Profile judge : judges) {
            RemoteCaller claimed = caller(call, Optional.of(new Account(judge.name(), login.user())));
            try {
                if (hasFile.test(claimed)) {
                    first(List.of(judge), login, Optional.empty(), call);
                    return Optional.of(claimed);
                }
            } catch (ConnectionFailure failure) {
                if (failure.kind() != ConnectionFailure.Kind.REJECTED) {
                    throw failure;
                }
            }
        }
        return Optional.empty();
    }

    private RemoteCaller caller(CallContext call, Optional<Account> account) {
        Map<String, List<String>> roles = gateways.profiles().stream()
                .filter(Profile::mapsRoles)
                .collect(Collectors.toMap(Profile::name, profile -> profile.rolesOf(call.requester())));
        return new RemoteCaller(call.requester().subject(), account)
                .routed(call.connection())
                .inRoles(roles);
    }

    private Optional<Account> check(ClaimedLogin login) {
        if (!Deadline.after(PATIENCE, "a check of the login", new Cancellation())
                .await(checks::tryAcquire)) {
            return Optional.empty();
        }
        try {
            Account account = first(judges, login, Optional.of(PATIENCE), CallContext.detached());
            accepted.put(login, account);
            return Optional.of(account);
        } finally {
            checks.release();
        }
    }

    /** Throws the last refusal if none accepts. Without a patience, each has its own query timeout. */
    private Account first(List<Profile> asked, ClaimedLogin login, Optional<Duration> patience, CallContext call) {
        // The caller's login counts on the server to which a plugin sends it.
        ConnectionOverride route = call.connection().login().isEmpty() ? call.connection() : ConnectionOverride.NONE;
        for (int i = 0; ; i++) {
            Profile judge = asked.get(i);

            try {
                Gateway gateway =
                        gateways.overrideGateways().of(gateways.of(Optional.of(judge.name())), route.withLogin(login));
                gateway.logIn(patience.map(time -> Deadline.after(time, "a check of the login", call.cancellation()))
                        .orElseGet(() -> gateway.deadline(ProfileSettings.QUERY_TIMEOUT, call)));
                call.audit().loggedIn(login.user());
                return new Account(judge.name(), login.user());
            } catch (UserException failure) {
                if (i == asked.size() - 1) {
                    throw failure;
                }
            }
        }
    }
}
