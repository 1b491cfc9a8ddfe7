package io.clickhousex.config.setting;

/** What a writable profile does with a statement that drops or overwrites data. */
public enum DestructiveMode {
    ALLOW,
    /** A person approves each statement. */
    CONFIRM,
    REFUSE
}
