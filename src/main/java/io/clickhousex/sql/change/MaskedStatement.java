package io.clickhousex.sql.change;

import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement whose strings are replaced by their numbers, to be formatted. The server hides the passwords of a
 * statement in its logs, but not those of a statement that is itself sent as a string.
 */
public record MaskedStatement(String text, List<String> strings) {
    private static final Pattern MASK = Pattern.compile("(['`])\\?(\\d{1,9})\\1");

    /** Each {@code Identifier} parameter becomes the name that it stands for. */
    public static MaskedStatement of(String sql, Map<String, String> parameters) {
        Tokens tokens = Tokens.of(sql, parameters);
        StringBuilder text = new StringBuilder();
        List<String> strings = new ArrayList<>();
        int copied = 0;
        int literalEnd = -1;
        for (int i = 0; i < tokens.size(); i++) {
            // The parser turns a literal before :: into one string, and reads the one after INTERVAL.
            if ((tokens.is(i, '[') || (tokens.is(i, '(') && !tokens.isName(i - 1)))
                    && tokens.is(tokens.after(i), ':')) {
                literalEnd = Math.max(literalEnd, tokens.after(i));
            }
            boolean masks = tokens.kind(i) == TokenKind.STRING && i > literalEnd && !tokens.is(i - 1, "INTERVAL");
            if (masks) {
                text.append(sql, copied, tokens.start(i))
                        .append("'?")
                        .append(strings.size())
                        .append('\'');
                strings.add(tokens.text(i));
                copied = tokens.end(i);
            } else if (tokens.kind(i) == TokenKind.TYPED_PLACEHOLDER
                    && tokens.isName(i)
                    && !tokens.value(i).isEmpty()) {
                text.append(sql, copied, tokens.start(i)).append(SqlQuoting.identifier(tokens.value(i)));
                copied = tokens.end(i);
            }
        }
        return new MaskedStatement(text.append(sql, copied, sql.length()).toString(), strings);
    }

    /** The formatted text with the strings back in place. One that names a cluster or a file has become a name. */
    public String restore(String formatted) {
        return MASK.matcher(formatted).replaceAll(mask -> {
            int number = Integer.parseInt(mask.group(2));
            if (number >= strings.size()) {
                return "$0";
            }
            String string = strings.get(number);
            return Matcher.quoteReplacement(
                    mask.group(1).equals("`") ? SqlQuoting.identifier(SqlQuoting.unquoted(string)) : string);
        });
    }
}
