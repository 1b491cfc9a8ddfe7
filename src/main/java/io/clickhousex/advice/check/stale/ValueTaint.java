package io.clickhousex.advice.check.stale;

/** What is known of a value, with regard to one read that lacks FINAL. A value with no taint is sound. */
enum ValueTaint {
    /** An outdated row may hold another value than the current one. Harmless once those rows are gone. */
    STALE,
    /** Outdated rows have gone into it. */
    WRONG,
    /** It comes from the sign or {@code is_deleted}. */
    DELETION,
    /** Its sum is sound: a cancelling row holds its negative, or each row a part of it. */
    SIGNED,
    /** It is greatest in the current row. */
    VERSION,
    /** The version of the current row. */
    LATEST,
    /** It is 1 in the current row alone. */
    RANK
}
