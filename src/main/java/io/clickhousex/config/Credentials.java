package io.clickhousex.config;

/** Whose login a profile uses. */
public enum Credentials {
    DSN,
    /** That of the request's headers, and never the DSN's. */
    CALLER
}
