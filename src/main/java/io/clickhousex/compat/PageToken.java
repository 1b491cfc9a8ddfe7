package io.clickhousex.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.UserException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;

/**
 * Where a listing goes on. The token holds all of that, so any replica can serve the next page. It needs no signature,
 * since it only picks among tables that its bearer may list.
 *
 * @param filter the arguments that choose the tables
 */
record PageToken(List<String> filter) {
    private static final Duration LIFE = Duration.ofHours(1);
    private static final int RADIX = 36;

    String write(String lastTable, Instant now) {
        String text = String.join(
                ":",
                Long.toString(now.plus(LIFE).getEpochSecond(), RADIX),
                digest(filter),
                digest(lastTable),
                lastTable);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    /** The name of the last table that was listed. */
    String read(String token, Instant now) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(token.strip()), UTF_8).split(":", 4);
            if (parts.length < 4 || !parts[2].equals(digest(parts[3]))) {
                throw refused("is damaged");
            } else if (!parts[1].equals(digest(filter))) {
                throw refused("is for another database, like or not_like");
            } else if (Long.parseLong(parts[0], RADIX) < now.getEpochSecond()) {
                throw refused("is over an hour old");
            }
            return parts[3];
        } catch (IllegalArgumentException notOurs) {
            throw refused("is damaged");
        }
    }

    private static String digest(Object value) {
        return Integer.toUnsignedString(value.hashCode(), RADIX);
    }

    private static UserException refused(String cause) {
        return new UserException("page_token " + cause + ". Leave it out to start again.");
    }
}
