package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.HashMap;
import java.util.Map;

/** Finds the ends of {@code $tag$…$tag$} strings in time linear in the text, however many tags stay open. */
final class HeredocFinder {
    private final String text;
    private final Map<String, Integer> lastUse = new HashMap<>();

    HeredocFinder(String text) {
        this.text = text;
        int from = text.indexOf('$');
        for (int to = text.indexOf('$', from + 1); to >= 0; to = text.indexOf('$', to + 1)) {
            lastUse.put(text.substring(from, to + 1), from);
            from = to;
        }
    }

    /** The end of the string that opens at this dollar sign, or -1 when none does. */
    int end(int start) {
        int tagEnd = text.indexOf('$', start + 1) + 1;
        if (tagEnd == 0) {
            return -1;
        }
        String tag = text.substring(start, tagEnd);
        if (lastUse.getOrDefault(tag, -1) < tagEnd) {
            return -1;
        }
        // Older servers take any text as a tag, newer ones only a word.
        if (!tag.chars().allMatch(c -> c == '$' || Lexer.isWordCharacter(c))) {
            throw new UserException("ClickHouse versions differ on whether " + SqlQuoting.excerpt(tag)
                    + " opens a string. Put names with $ in backticks, and strings in single quotes.");
        }
        return text.indexOf(tag, tagEnd) + tag.length();
    }
}
