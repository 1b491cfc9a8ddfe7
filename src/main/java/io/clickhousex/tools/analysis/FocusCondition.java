package io.clickhousex.tools.analysis;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The condition that picks the rows to explain. It passes the guard as part of each query that holds it. */
record FocusCondition(String sql, Set<String> words) {
    static FocusCondition of(String given) {
        String text = given.replaceFirst("(?i)^\\s*WHERE\\s", "");
        // This refuses a stray bracket, which could close ours.
        Tokens tokens = Tokens.of(text, Map.of());
        Set<String> words = new HashSet<>();

        for (int i = 0; i < tokens.size(); i++) {

            if (tokens.isCall(i) && tokens.value(i).equalsIgnoreCase("arrayJoin")) {
                throw new UserException("arrayJoin in 'focus' would multiply the rows. Use has() or arrayExists().");
            }
            if (!tokens.isCall(i)) {
                words.add(tokens.value(i));
                words.add(tokens.between(i, tokens.lastPart(i) + 1));
            }
        }

        // The line end closes a comment.
        return new FocusCondition("(" + text + "\n)", words);
    }

    /** Whether it names the column, and the key if there is one. Such a value differs by definition. */
    boolean names(String column, String key) {
        return words.contains(column)
                && (key.isEmpty() || words.contains(key) || words.containsAll(List.of(key.split("\\.", -1))));
    }
}
