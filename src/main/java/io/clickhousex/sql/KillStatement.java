package io.clickhousex.sql;

import io.clickhousex.sql.lex.SqlQuoting;
import java.util.Map;

/** Asks the server to stop one query, without waiting for it. */
public record KillStatement(String queryId) implements Statement {
    @Override
    public String text() {
        return "KILL QUERY WHERE query_id = " + SqlQuoting.literal(queryId) + " ASYNC";
    }

    @Override
    public Map<String, String> parameters() {
        return Map.of();
    }
}
