package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;

/** Older servers paste the pattern of SHOW COLUMNS or FUNCTIONS into a select unescaped, where a quote would end it. */
public final class ShowPatternRule {
    private ShowPatternRule() {}

    public static void check(Tokens tokens) {
        if (!tokens.is(0, "SHOW")) {
            return;
        }
        for (int i = 1; i < tokens.size(); i = tokens.after(i)) {
            if (tokens.is(i, "WHERE")
                    && !tokens.is(i - 1, "FROM")
                    && !tokens.is(i - 1, "IN")
                    && !tokens.is(i - 1, '.')) {
                return;
            }
            boolean pattern =
                    (tokens.is(i - 1, "LIKE") || tokens.is(i - 1, "ILIKE")) && tokens.kind(i) == TokenKind.STRING;
            if (pattern && tokens.value(i).contains("'")) {
                throw new UserException(
                        "A quote in a SHOW pattern is refused: older servers read it as SQL. Write _ in its place.");
            }
        }
    }
}
