package io.clickhousex.sql;

import io.clickhousex.core.Failure;

/** A call holds exactly one statement. */
final class OneStatementRule {
    private OneStatementRule() {}

    /** The text up to the end of its last token, so without closing semicolons and comments. */
    static String apply(String sql) {
        int end = 0;
        boolean closed = false;
        Lexer lexer = new Lexer(sql);
        while (lexer.next()) {
            if (lexer.is(';')) {
                closed = true;
            } else if (closed) {
                throw new Failure("There is more than one statement. Send one a call.");
            } else {
                end = lexer.end();
            }
        }
        if (end == 0) {
            throw new Failure("The SQL is empty. Send one statement.");
        }
        return sql.substring(0, end);
    }
}
