package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;

/** A refusal of a character or a name that may well be right in the SQL of another database. */
public final class UnknownWord extends UserException {
    private final String word;

    public UnknownWord(String word, String message) {
        super(message);
        this.word = word;
    }

    public String word() {
        return word;
    }
}
