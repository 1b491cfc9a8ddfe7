package io.clickhousex.http.signin;

import com.nimbusds.oauth2.sdk.token.Tokens;
import java.util.Map;

/**
 * What the provider gave us for a person. It is kept encrypted in the shared folder, and goes nowhere else.
 *
 * @param refreshToken empty if the provider gave none
 * @param idClaims those that only the ID token had, for a provider that sends no new one with a refresh
 */
record ProviderGrant(String accessToken, String refreshToken, Map<String, Object> idClaims) {
    /** A provider need not replace its refresh token. */
    ProviderGrant with(Tokens tokens) {
        return new ProviderGrant(
                tokens.getAccessToken().getValue(),
                tokens.getRefreshToken() == null
                        ? refreshToken
                        : tokens.getRefreshToken().getValue(),
                idClaims);
    }

    @Override
    public String toString() {
        return "ProviderGrant";
    }
}
