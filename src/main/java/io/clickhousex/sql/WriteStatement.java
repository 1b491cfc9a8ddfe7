package io.clickhousex.sql;

import java.util.Map;
import java.util.Optional;

/** Any one statement, for a profile that allows writes. */
public final class WriteStatement implements Statement {
    private final String text;
    private final Map<String, String> parameters;
    private final Optional<String> destructive;

    WriteStatement(String text, Map<String, String> parameters, Optional<String> destructive) {
        this.text = text;
        this.parameters = Map.copyOf(parameters);
        this.destructive = destructive;
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public Map<String, String> parameters() {
        return parameters;
    }

    /** The operation that removes or overwrites data, such as {@code DROP PARTITION}, if there is one. */
    public Optional<String> destructive() {
        return destructive;
    }
}
