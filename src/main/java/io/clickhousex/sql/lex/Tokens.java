package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The tokens of a statement, by index. An index outside them reads as {@link TokenKind#END}, so a rule can look around
 * freely. They are held in arrays because a statement may have millions.
 */
public final class Tokens {
    private final String text;
    private final Map<String, String> parameters;
    private TokenKind[] kinds = new TokenKind[32];
    private int[] starts = new int[32];
    private int[] ends = new int[32];
    private int[] partners = new int[32];
    private int size;

    private Tokens(String text, Map<String, String> parameters) {
        this.text = text;
        this.parameters = parameters;
    }

    /** The parameters give {@code Identifier} placeholders their names. */
    public static Tokens of(String text, Map<String, String> parameters) {
        return until(text, parameters, tokens -> false);
    }

    /** Stops as soon as the tokens so far satisfy the condition, leaving the rest of the text unread. */
    public static Tokens until(String text, Map<String, String> parameters, Predicate<Tokens> done) {
        Tokens tokens = new Tokens(text, parameters);
        Lexer lexer = new Lexer(text);
        int open = -1; // Until it is closed, an opening bracket's slot links to the one around it.
        while (!done.test(tokens) && lexer.next()) {
            int index = tokens.add(lexer);
            if (lexer.is('(') || lexer.is('[')) {
                tokens.partners[index] = open;
                open = index;
            } else if (lexer.is(')') || lexer.is(']')) {
                if (!tokens.is(open, lexer.is(')') ? '(' : '[')) {
                    throw unbalanced(text, lexer.start());
                }
                int outer = tokens.partners[open];
                tokens.partners[open] = index;
                tokens.partners[index] = open;
                open = outer;
            }
        }
        if (open >= 0) {
            throw unbalanced(text, tokens.start(open));
        }
        return tokens;
    }

    private static UserException unbalanced(String text, int at) {
        return new UserException("The bracket at \"" + SqlQuoting.excerpt(text.substring(at))
                + "\" has no partner. Balance the brackets.");
    }

    private int add(Lexer lexer) {
        if (size == kinds.length) {
            int capacity = size + size / 2;
            kinds = Arrays.copyOf(kinds, capacity);
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
            partners = Arrays.copyOf(partners, capacity);
        }
        kinds[size] = lexer.kind();
        starts[size] = lexer.start();
        ends[size] = lexer.end();
        return size++;
    }

    public int size() {
        return size;
    }

    public TokenKind kind(int index) {
        return index >= 0 && index < size ? kinds[index] : TokenKind.END;
    }

    public int start(int index) {
        return starts[index];
    }

    public int end(int index) {
        return ends[index];
    }

    public String text(int index) {
        return kind(index) == TokenKind.END ? "" : text.substring(starts[index], ends[index]);
    }

    /** The text from one token up to another, which is left out. */
    public String between(int from, int to) {
        return from < to ? text.substring(starts[from], ends[to - 1]) : "";
    }

    /** The other bracket of a pair. */
    public int partner(int bracket) {
        return partners[bracket];
    }

    /** The next token at the same depth: an opening bracket is passed with all that it holds. */
    public int after(int index) {
        return (is(index, '(') || is(index, '[') ? partners[index] : index) + 1;
    }

    public boolean is(int index, char symbol) {
        return kind(index) == TokenKind.SYMBOL && text.charAt(starts[index]) == symbol;
    }

    /** Whether these bare words, in any case, stand in a row from the index on. */
    public boolean is(int index, String... words) {
        for (int i = 0; i < words.length; i++) {
            int at = index + i;
            if (kind(at) != TokenKind.WORD
                    || ends[at] - starts[at] != words[i].length()
                    || !text.regionMatches(true, starts[at], words[i], 0, words[i].length())) {
                return false;
            }
        }
        return true;
    }

    /** A bare word in upper case. Empty for any other token, and after a dot, where a word is always a name. */
    public String keyword(int index) {
        return kind(index) == TokenKind.WORD && !is(index - 1, '.')
                ? text(index).toUpperCase(Locale.ROOT)
                : "";
    }

    public boolean isName(int index) {
        return kind(index) == TokenKind.WORD
                || kind(index) == TokenKind.QUOTED_NAME
                || (kind(index) == TokenKind.TYPED_PLACEHOLDER
                        && TypedPlaceholder.of(text(index)).isIdentifier());
    }

    /** A name or a string as the engine sees it: unquoted, unescaped, and with a parameter's value in place. */
    public String value(int index) {
        return switch (kind(index)) {
            case QUOTED_NAME, STRING -> SqlQuoting.unquoted(text(index));
            case TYPED_PLACEHOLDER ->
                parameters.getOrDefault(TypedPlaceholder.of(text(index)).name(), "");
            default -> text(index);
        };
    }

    /** Where each item starts in the comma-separated list that this bracket opens. */
    public List<Integer> items(int open) {
        List<Integer> items = new ArrayList<>();
        for (int at = open + 1; at < partner(open); at = after(at)) {
            if (at == open + 1 || is(at - 1, ',')) {
                items.add(at);
            }
        }
        return items;
    }

    /** Whether an item of a list ends before this token. */
    public boolean endsItem(int index) {
        return is(index, ',') || is(index, ')');
    }

    /** Whether a name and its opening bracket stand here. */
    public boolean isCall(int index) {
        return is(index + 1, '(') && isName(index);
    }

    /** The last part of the dotted name that starts at the index. */
    public int lastPart(int index) {
        int last = index;
        while (is(last + 1, '.') && isName(last + 2)) {
            last += 2;
        }
        return last;
    }
}
