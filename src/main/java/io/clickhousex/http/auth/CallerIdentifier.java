package io.clickhousex.http.auth;

import io.clickhousex.clickhouse.LoginVerifier;
import io.clickhousex.core.Json;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.core.Requester;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Tells callers apart.
 *
 * @param prefix the part of the public path that a proxy removes
 */
public record CallerIdentifier(LoginVerifier logins, Optional<URI> publicUrl, String prefix) {
    /** May wait for ClickHouse. */
    public AuthenticatedRequest identify(
            HttpServletRequest request, HttpServletResponse response, String origin, Requester admitted) {
        String site = publicUrl
                .map(url -> url.getScheme() + "://" + url.getRawAuthority())
                .orElse(origin);
        Requester requester = admitted.arrived(logins.recentlyAccepted(admitted), site + prefix);
        // Logins that are not accepted count together, so that they neither gain room nor take anyone's.
        boolean isDoubted = requester.account().isEmpty() && logins.claimsLogin(requester);
        String caller = requester.caller().key()
                + (isDoubted ? "?" + logins.acceptedElsewhere(requester).orElse("") : "");
        return new AuthenticatedRequest(request, response, origin, requester, caller, credentialsOf(requester));
    }

    /** Equal only for the same subject, user and key, whether or not ClickHouse can be asked just now. */
    String credentialsOf(Requester requester) {
        List<?> login = logins.claimsLogin(requester)
                ? List.of(requester.header(LoginHeaders.USER), requester.header(LoginHeaders.KEY))
                : List.of();
        List<String> subject = requester
                .subject()
                .map(known -> List.of(known.issuer(), known.name()))
                .orElse(List.of());
        return DigestUtils.sha256Hex(Json.write(List.of(subject, login)));
    }
}
