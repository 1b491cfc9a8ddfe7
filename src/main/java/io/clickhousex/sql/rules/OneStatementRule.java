package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.Lexer;

/** A call holds exactly one statement. */
public final class OneStatementRule {
    private OneStatementRule() {}

    /** The text up to the end of its last token, so without closing semicolons and comments. */
    public static String apply(String sql) {
        int end = 0;
        boolean closed = false;
        Lexer lexer = new Lexer(sql);
        while (lexer.next()) {
            if (lexer.is(';')) {
                closed = true;
            } else if (closed) {
                throw new UserException("There is more than one statement. Send one a call.");
            } else {
                end = lexer.end();
            }
        }
        if (end == 0) {
            throw new UserException("The SQL is empty. Send one statement.");
        }
        return sql.substring(0, end);
    }
}
