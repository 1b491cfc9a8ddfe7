package io.clickhousex.sql;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.bind.SizeLimit;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.sql.rules.OneStatementRule;
import io.clickhousex.sql.rules.ReadKind;
import java.util.Map;
import java.util.UUID;

/** A skip index that lives in one server session and is never built, so declaring it writes nothing. */
public final class HypotheticalIndex {
    private static final String SESSION_IDLE_SECONDS = "10";

    private final String definition;
    private final String sessionId = UUID.randomUUID().toString();

    private HypotheticalIndex(String definition) {
        this.definition = definition;
    }

    /** From {@code expression TYPE name[(arguments)] [GRANULARITY n]}. Throws {@link UserException} for anything else. */
    public static HypotheticalIndex of(String text) {
        SizeLimit.READ.check(text);
        Tokens tokens = Tokens.of(OneStatementRule.apply(text), Map.of());
        int end = tokens.size();
        String granularity = "1";
        if (tokens.is(end - 2, "GRANULARITY") && tokens.text(end - 1).matches("[1-9]\\d{0,8}")) {
            granularity = tokens.text(end - 1);
            end -= 2;
        }
        int name = (tokens.is(end - 1, ')') ? tokens.partner(end - 1) : end) - 1;
        if (name < 2 || tokens.kind(name) != TokenKind.WORD || !tokens.is(name - 1, "TYPE")) {
            throw new UserException("An index is 'expression TYPE name', such as 'session_id TYPE minmax'.");
        }
        String expression = "(" + text.substring(tokens.start(0), tokens.end(name - 2)) + ")";
        String type = text.substring(tokens.start(name), tokens.end(end - 1));
        // Both parts are judged as the expressions of a select.
        Guard.select("SELECT " + expression + ", " + type, Map.of(), GuardContext.NONE);
        return new HypotheticalIndex(expression + " TYPE " + type + " GRANULARITY " + granularity);
    }

    /** Safe to send twice, as any read may be. */
    public ReadStatement declareOn(String database, String table) {
        String text = "CREATE HYPOTHETICAL INDEX IF NOT EXISTS candidate ON " + SqlQuoting.identifier(database) + "."
                + SqlQuoting.identifier(table) + " " + definition;
        return new ReadStatement(text, Map.of(), ReadKind.EXPLAIN, false, Map.of())
                .inSession(Map.of("session_id", sessionId, "session_timeout", SESSION_IDLE_SECONDS));
    }

    /** To be sent after {@link #declareOn}. It ends the session. */
    public ReadStatement measure(ReadStatement select) {
        return select.explain(ExplainKind.WHAT_IF).inSession(Map.of("session_id", sessionId, "close_session", "1"));
    }
}
