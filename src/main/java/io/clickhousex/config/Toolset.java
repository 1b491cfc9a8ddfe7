package io.clickhousex.config;

/** A group of tools that is off unless it is asked for. */
public enum Toolset {
    SCHEMA,
    STATUS,
    EXPORT
}
