package io.clickhousex.sql;

/** The ways to explain a select. */
public enum Explain {
    PLAN("PLAN indexes=1"),
    PIPELINE("PIPELINE"),
    SYNTAX("SYNTAX"),
    PLAN_JSON("PLAN json=1, indexes=1");

    private final String options;

    Explain(String options) {
        this.options = options;
    }

    String prefix() {
        return "EXPLAIN " + options;
    }
}
