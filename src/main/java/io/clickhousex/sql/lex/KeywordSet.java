package io.clickhousex.sql.lex;

import java.util.Set;

/** Lists of words, written as running text. */
public final class KeywordSet {
    private KeywordSet() {}

    public static Set<String> of(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }
}
