package io.clickhousex.sql.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.UserException;

/** The longest statement that is looked at, in bytes of UTF-8. */
public enum SizeLimit {
    READ(1, "Shorten it, or select long lists from a table."),
    WRITE(8, "Send it in several parts.");

    private final int mebibytes;
    private final String mend;

    SizeLimit(int mebibytes, String mend) {
        this.mebibytes = mebibytes;
        this.mend = mend;
    }

    public void check(String text) {
        checkLength(text.length());
        checkLength(text.getBytes(UTF_8).length);
        if (hasHalfCharacter(text)) {
            throw new UserException(
                    "The statement holds half of a surrogate pair, which UTF-8 cannot carry. Send whole characters.");
        }
    }

    void checkLength(long length) {
        if (length > (long) mebibytes << 20) {
            throw new UserException("The statement is over the limit of " + mebibytes + " MiB. " + mend);
        }
    }

    void checkParameters(long length) {
        if (length > (long) mebibytes << 20) {
            throw new UserException(
                    "The parameters are over the limit of " + mebibytes + " MiB. Send fewer values a call.");
        }
    }

    /** Java would send a question mark in its place. */
    static boolean hasHalfCharacter(String text) {
        return !new String(text.getBytes(UTF_8), UTF_8).equals(text);
    }
}
