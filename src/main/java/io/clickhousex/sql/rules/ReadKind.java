package io.clickhousex.sql.rules;

/** The kinds of statement that only read. */
public enum ReadKind {
    SELECT,
    SHOW,
    DESCRIBE,
    EXISTS,
    EXPLAIN
}
