package io.clickhousex.config.setting;

/** Whose login a profile uses. */
public enum LoginMode {
    DSN,
    /** That of the request's headers, and never the DSN's. */
    CALLER
}
