package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Walks SQL text token by token, drawing the borders of strings, names and comments where ClickHouse does. */
public final class Lexer {
    private static final String SYMBOLS = "()[]{},;.+-−*/%=!<>?^:|@";
    private static final String SPACES = " \t\n\r\f\013\u0085\u00A0\u180E\u2028\u2029\u202F\u205F\u2060\u3000\uFEFF";

    private final String text;
    private @Nullable HeredocFinder heredocs;
    private TokenKind kind = TokenKind.END;
    private int start;
    private int end;

    public Lexer(String text) {
        this.text = text;
    }

    public TokenKind kind() {
        return kind;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public boolean is(char symbol) {
        return kind == TokenKind.SYMBOL && text.charAt(start) == symbol;
    }

    /** Moves to the next token, with a whole placeholder as one. False at the end of the text. */
    public boolean next() {
        step();
        if (is('{')) {
            typedPlaceholder();
        } else if (is('%') && at(end) == '(') {
            int close = skipWord(end + 1);
            if (close > end + 1 && text.startsWith(")s", close) && !isWordCharacter(at(close + 2))) {
                take(TokenKind.LITERAL_PLACEHOLDER, close + 2);
            }
        }
        return kind != TokenKind.END;
    }

    private void typedPlaceholder() {
        int brace = start;
        if (step() != TokenKind.WORD || step() != TokenKind.SYMBOL || !is(':')) {
            start = brace;
            take(TokenKind.SYMBOL, brace + 1);
            return;
        }
        while (!is('}')) {
            if (step() == TokenKind.END || is('{') || is(';')) {
                start = brace;
                throw malformed("A {name:Type} placeholder is not closed", "Add the }.");
            }
        }
        start = brace;
        kind = TokenKind.TYPED_PLACEHOLDER;
    }

    private TokenKind step() {
        boolean afterDot = is('.');
        boolean afterOperand = is(')')
                || is(']')
                || kind == TokenKind.WORD
                || kind == TokenKind.QUOTED_NAME
                || kind == TokenKind.NUMBER;
        skipSpaceAndComments();
        if (start == text.length()) {
            return take(TokenKind.END, start);
        }
        char c = text.charAt(start);
        if (isDigit(c) || (c == '.' && isDigit(at(start + 1)) && !afterOperand)) {
            return number(afterDot);
        }
        return switch (c) {
            case '\'' -> take(TokenKind.STRING, closingQuote(c));
            case '"', '`' -> take(TokenKind.QUOTED_NAME, closingQuote(c));
            case '‘' -> take(TokenKind.STRING, closingCurlyQuote('’'));
            case '“' -> take(TokenKind.QUOTED_NAME, closingCurlyQuote('”'));
            case '$' -> dollar();
            default -> other(c);
        };
    }

    private TokenKind other(char c) {
        if ("xXbB".indexOf(c) >= 0 && at(start + 1) == '\'') {
            int close = start + 2;
            while ((c | ' ') == 'x' ? HexFormat.isHexDigit(at(close)) : (at(close) | 1) == '1') {
                close++;
            }
            if (at(close) != '\'') {
                throw malformed(c + "'…' holds something other than digits", "Put a space before an ordinary string.");
            }
            return take(TokenKind.STRING, close + 1);
        }
        if (isWordCharacter(c)) {
            return word();
        }
        if (SYMBOLS.indexOf(c) < 0) {
            int character = text.codePointAt(start);
            UserException fault = malformed(
                    String.format(Locale.ROOT, "Unexpected character %c (U+%04X)", character, character),
                    c == '#' ? "Start a comment with --." : "Put a name that holds it in backticks.");
            throw new UnknownWord(Character.toString(character), fault.getMessage());
        }
        return take(TokenKind.SYMBOL, start + 1);
    }

    private TokenKind word() {
        int to = start;
        while (isWordCharacter(at(to)) || at(to) == '$') {
            to++;
        }
        return take(TokenKind.WORD, to);
    }

    private TokenKind dollar() {
        if (heredocs == null) {
            heredocs = new HeredocFinder(text);
        }
        int close = heredocs.end(start);
        if (close >= 0) {
            return take(TokenKind.STRING, close);
        }
        if (!isWordCharacter(at(start + 1))) {
            throw malformed("A $ opens no string that is closed", "Close it, or use single quotes.");
        }
        return word();
    }

    /** After a dot only an integer is read, so that {@code t.1.2} is two accesses. */
    private TokenKind number(boolean afterDot) {
        boolean hex =
                !afterDot && at(start) == '0' && (at(start + 1) | ' ') == 'x' && HexFormat.isHexDigit(at(start + 2));
        boolean binary = !afterDot && at(start) == '0' && (at(start + 1) | ' ') == 'b' && (at(start + 2) | 1) == '1';
        int to = skipDigits(hex || binary ? start + 2 : start, hex);
        if (!afterDot || to == start) {
            if (at(to) == '.') {
                to = skipDigits(to + 1, hex);
            }
            if ((at(to) | ' ') == (hex ? 'p' : 'e')) {
                to = skipDigits(at(to + 1) == '+' || at(to + 1) == '-' ? to + 2 : to + 1, false);
            }
        }
        // A number that starts with a dot ends at its last digit, so ".5FROM" is two tokens. Others grow into a name.
        if (at(start) == '.' || !isWordCharacter(at(to))) {
            return take(TokenKind.NUMBER, to);
        }
        if (skipWord(start) < to) {
            throw malformed("A number runs into a word", "Put a space between them.");
        }
        return take(TokenKind.WORD, skipWord(to));
    }

    private int skipDigits(int from, boolean hex) {
        int to = from;
        while (isDigit(at(to), hex) || (to > from && at(to) == '_' && isDigit(at(to + 1), hex))) {
            to++;
        }
        return to;
    }

    private int skipWord(int from) {
        int to = from;
        while (isWordCharacter(at(to))) {
            to++;
        }
        return to;
    }

    private int closingQuote(char quote) {
        int to = start + 1;
        while (to < text.length()) {
            char c = text.charAt(to);
            if (c == quote && at(to + 1) != quote) {
                return to + 1;
            }
            to += c == quote || c == '\\' ? 2 : 1;
        }
        throw malformed(
                "The quote " + quote + " is not closed", "Close it; inside it, write \\" + quote + " and \\\\.");
    }

    private int closingCurlyQuote(char quote) {
        int close = text.indexOf(quote, start);
        if (close < 0) {
            throw malformed("A curly quote is not closed", "Use straight quotes.");
        }
        return close + 1;
    }

    private void skipSpaceAndComments() {
        start = end;
        while (start < text.length()) {
            char c = text.charAt(start);
            int next = at(start + 1);
            if (SPACES.indexOf(c) >= 0 || (c >= 0x2000 && c <= 0x200D)) {
                start++;
            } else if (((c == '-' || c == '/') && next == c) || (c == '#' && (next == ' ' || next == '!'))) {
                int lineEnd = text.indexOf('\n', start);
                start = lineEnd < 0 ? text.length() : lineEnd;
            } else if (c == '/' && next == '*') {
                start = blockCommentEnd();
            } else {
                return;
            }
        }
    }

    private int blockCommentEnd() {
        int depth = 0;
        int to = start;
        while (to < text.length()) {
            int change = text.startsWith("/*", to) ? 1 : text.startsWith("*/", to) ? -1 : 0;
            depth += change;
            to += change == 0 ? 1 : 2;
            if (depth == 0) {
                return to;
            }
        }
        throw malformed("A comment is not closed", "Comments nest, so each /* needs its own */.");
    }

    private TokenKind take(TokenKind found, int to) {
        kind = found;
        end = to;
        return found;
    }

    private int at(int index) {
        return index < text.length() ? text.charAt(index) : -1;
    }

    private UserException malformed(String cause, String mend) {
        long line = text.chars().limit(start).filter(c -> c == '\n').count() + 1;
        int column = start - text.lastIndexOf('\n', start - 1);
        return new UserException(cause + " at line " + line + ", column " + column + ". " + mend);
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isDigit(int c, boolean hex) {
        return hex ? HexFormat.isHexDigit(c) : isDigit(c);
    }

    static boolean isWordCharacter(int c) {
        return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }
}
