package io.clickhousex.config;

/** What a writable profile does with a statement that drops or overwrites data. */
public enum Destructive {
    ALLOW,
    /** A person approves each statement. */
    CONFIRM,
    REFUSE
}
