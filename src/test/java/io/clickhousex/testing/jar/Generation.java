package io.clickhousex.testing.jar;

/** The two families of protocol revisions. */
public enum Generation {
    /** 2024-11-05 to 2025-11-25: a session that opens with {@code initialize}. */
    CLASSIC,
    /** 2026-07-28: no session; each request carries its revision and the host's capabilities. */
    MODERN
}
