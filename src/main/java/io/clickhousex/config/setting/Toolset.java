package io.clickhousex.config.setting;

/** A group of tools that is off unless it is asked for. */
public enum Toolset {
    SCHEMA,
    STATUS,
    EXPORT,
    CONTEXT,
    ANALYSIS,
    CHART
}
