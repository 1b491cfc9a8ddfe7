package io.clickhousex.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** The ClickHouse login that a request claims. */
public final class LoginHeaders {
    public static final String USER = "X-ClickHouse-User";
    public static final String KEY = "X-ClickHouse-Key";

    public static final class Malformed extends UserException {
        private Malformed(String message) {
            super(message);
        }
    }

    private LoginHeaders() {}

    public static boolean areIn(Requester requester) {
        return !requester.header(USER).isEmpty() || !requester.header(KEY).isEmpty();
    }

    /** Throws a {@link Malformed} unless there is exactly one of each, and the user has a name. */
    public static ClaimedLogin read(Requester requester) {
        List<String> user = requester.header(USER);
        List<String> key = requester.header(KEY);
        if (user.size() != 1 || key.size() != 1 || user.get(0).isBlank()) {
            throw new Malformed("This needs your own ClickHouse login. Ask the user to have the host send one " + USER
                    + " and one " + KEY + " header" + (requester.remote() ? "." : ", which needs --http."));
        }
        return new ClaimedLogin(decoded(user.get(0)), decoded(key.get(0)));
    }

    /** A header arrives as one character a byte. Some clients send UTF-8 in it, and browsers Latin-1. */
    private static String decoded(String value) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(value.getBytes(ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException latin) {
            return value;
        }
    }
}
