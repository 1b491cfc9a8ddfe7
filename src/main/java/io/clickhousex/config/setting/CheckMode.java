package io.clickhousex.config.setting;

/** How far answers are checked. */
public enum CheckMode {
    /** A suspicion is tested on the data. */
    MEASURE,
    /** Only the query and the schema are looked at. */
    SCHEMA,
    OFF
}
