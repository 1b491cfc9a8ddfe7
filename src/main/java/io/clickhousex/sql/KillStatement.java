package io.clickhousex.sql;

import io.clickhousex.sql.lex.SqlQuoting;
import java.util.Map;

/** Asks the server to stop one query, without waiting for it. */
public final class KillStatement implements Statement {
    private final String text;

    private KillStatement(String text) {
        this.text = text;
    }

    public static KillStatement of(String queryId) {
        return new KillStatement("KILL QUERY WHERE query_id = " + SqlQuoting.literal(queryId) + " ASYNC");
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of();
    }
}
