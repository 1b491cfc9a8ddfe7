package io.clickhousex.sql;

/** The ways to explain a select. */
public enum ExplainKind {
    PLAN("PLAN indexes=1"),
    PIPELINE("PIPELINE"),
    SYNTAX("SYNTAX"),
    ESTIMATE("ESTIMATE"),
    /** Runs the query. */
    ANALYZE("ANALYZE"),
    WHAT_IF("WHATIF"),
    PLAN_DETAILS("PLAN json=1, indexes=1, actions=1, header=1"),
    /** With names resolved, and before any rewriting. */
    RESOLVED_TREE("QUERY TREE passes=1"),
    PLAN_JSON("PLAN json=1, indexes=1");

    private final String options;

    ExplainKind(String options) {
        this.options = options;
    }

    String prefix() {
        return "EXPLAIN " + options;
    }
}
