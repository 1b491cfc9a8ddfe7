package io.clickhousex.http.signin;

import com.google.common.base.Splitter;
import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.EncryptedJWT;
import com.nimbusds.jwt.JWTClaimsSet;
import io.clickhousex.core.Json;
import io.clickhousex.results.snapshot.SharedKeyFolder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Encrypts what a host or a browser carries for us, so that any replica can trust it without having stored it. */
record TokenSealer(SharedKeyFolder folder, SignInSettings settings, Clock clock) {
    private static final JWEHeader HEADER = new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A128CBC_HS256);
    private static final String CONTENT = "content";

    /** Each has a key of its own, so none can pass for another. */
    enum Purpose {
        CLIENT(Duration.ofDays(36_500)),
        CLIENT_SECRET(Duration.ofDays(36_500)),
        CONSENT(Duration.ofMinutes(10)),
        STATE(Duration.ofMinutes(10)),
        CODE(Duration.ofMinutes(2)),
        ACCESS(Duration.ofMinutes(10)),
        REFRESH(Duration.ofDays(30)),
        SESSION(Duration.ofDays(30));

        private final long seconds;

        Purpose(Duration lifetime) {
            seconds = lifetime.toSeconds();
        }

        int seconds() {
            return (int) Math.min(seconds, Integer.MAX_VALUE);
        }
    }

    String seal(Purpose purpose, Object content) {
        EncryptedJWT jwt = new EncryptedJWT(
                HEADER,
                new JWTClaimsSet.Builder()
                        .expirationTime(Date.from(clock.instant().plusSeconds(purpose.seconds)))
                        .claim(CONTENT, Json.MAPPER.convertValue(content, Object.class))
                        .build());
        try {
            jwt.encrypt(new DirectEncrypter(key(purpose)));
        } catch (JOSEException e) {
            throw new IllegalStateException("This Java cannot encrypt", e);
        }
        return jwt.serialize();
    }

    /** Nothing for text that is altered, expired, or sealed for another purpose or server. */
    <T> Optional<T> open(Purpose purpose, String sealed, Class<T> type) {
        byte[] key = key(purpose);
        // The decoder forgives stray characters and bits, which would give one token many spellings.
        if (!Splitter.on('.')
                .splitToStream(sealed)
                .allMatch(part -> Base64URL.encode(new Base64URL(part).decode())
                        .toString()
                        .equals(part))) {
            return Optional.empty();
        }
        try {
            EncryptedJWT jwt = EncryptedJWT.parse(sealed);
            jwt.decrypt(new DirectDecrypter(key));
            JWTClaimsSet claims = jwt.getJWTClaimsSet();
            return clock.instant().isBefore(claims.getExpirationTime().toInstant())
                    ? Optional.of(Json.MAPPER.convertValue(claims.getClaim(CONTENT), type))
                    : Optional.empty();
        } catch (java.text.ParseException | JOSEException | RuntimeException notOurs) {
            return Optional.empty();
        }
    }

    /**
     * The client secret is part of it, so that whoever can read the folder still cannot forge a token. Registrations,
     * which are open to anyone, outlive a change of that secret.
     */
    private byte[] key(Purpose purpose) {
        List<String> provider = purpose == Purpose.CLIENT || purpose == Purpose.CLIENT_SECRET
                ? List.of()
                : List.of(
                        settings.providerUrl().toString(),
                        settings.clientId().getValue(),
                        settings.clientSecret().getValue());
        try {
            return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, folder.key())
                    .hmac(Json.write(List.of(purpose.name(), settings.resource().toString(), provider)));
        } catch (IOException e) {
            throw SessionStore.unusable(e);
        }
    }
}
