package io.clickhousex.sql.bind;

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
        checkLength(text.codePoints()
                .mapToLong(c -> c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4)
                .sum());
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
        return text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE);
    }
}
