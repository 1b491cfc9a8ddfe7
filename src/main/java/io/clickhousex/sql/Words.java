package io.clickhousex.sql;

import java.util.Set;

/** Lists of words, written as running text. */
final class Words {
    private Words() {}

    static Set<String> of(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }
}
