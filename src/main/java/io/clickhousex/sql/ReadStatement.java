package io.clickhousex.sql;

import java.util.Map;

/** A statement that only reads, and only inside the database. */
public final class ReadStatement implements Statement {
    public enum Kind {
        SELECT,
        SHOW,
        DESCRIBE,
        EXISTS,
        EXPLAIN
    }

    private final String text;
    private final Map<String, String> parameters;
    private final Kind kind;
    private final boolean formatDropped;

    ReadStatement(String text, Map<String, String> parameters, Kind kind, boolean formatDropped) {
        this.text = text;
        this.parameters = Map.copyOf(parameters);
        this.kind = kind;
        this.formatDropped = formatDropped;
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public Map<String, String> parameters() {
        return parameters;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the caller's text ended in a FORMAT clause, which {@link #text} leaves out. */
    public boolean formatDropped() {
        return formatDropped;
    }

    /** This select under EXPLAIN. */
    public ReadStatement explain(Explain how) {
        if (kind != Kind.SELECT) {
            throw new IllegalStateException("Only a select can be explained, not " + kind);
        }
        return new ReadStatement(how.prefix() + " " + text, parameters, Kind.EXPLAIN, formatDropped);
    }
}
