package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Turns any text into one name or one string. */
public final class SqlQuoting {
    private static final Pattern BARE_NAME = Pattern.compile("[A-Za-z_]\\w*");

    private SqlQuoting() {}

    public static String identifier(String name) {
        return "`" + escaped(name).replace("`", "\\`") + "`";
    }

    public static String literal(String text) {
        return "'" + escaped(text).replace("'", "\\'") + "'";
    }

    /** Any one name, quoted only if it must be. */
    public static String name(String name) {
        return BARE_NAME.matcher(name).matches() ? name : identifier(name);
    }

    /** The form of a tab-separated field, in which ClickHouse reads a parameter. */
    public static String escaped(String text) {
        return text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\0", "\\0");
    }

    /** What a quoted token stands for. Bytes above ASCII come out as Latin-1 where they are written in hexadecimal. */
    public static String unquoted(String token) {
        char quote = token.charAt(0);
        if (quote == '$') {
            int tag = token.indexOf('$', 1) + 1;
            return token.substring(tag, token.length() - tag);
        }
        if (Character.isLetter(quote)) {
            return fromDigits(token.substring(2, token.length() - 1), Character.toLowerCase(quote) == 'x' ? 16 : 2);
        }
        String body = token.substring(1, token.length() - 1);
        if (quote == '‘' || quote == '“') {
            return body;
        }
        StringBuilder out = new StringBuilder();
        int at = 0;
        while (at < body.length()) {
            char c = body.charAt(at++);
            if (c == '\\') {
                at = unescape(body, at, out);
            } else {
                out.append(c);
                at += c == quote ? 1 : 0;
            }
        }
        return out.toString();
    }

    private static int unescape(String body, int at, StringBuilder out) {
        char c = body.charAt(at);
        int control = "abefnrtv0".indexOf(c);
        if (c == 'x') {
            // The engine takes any two bytes here and makes some character of them, so a name could hide behind them.
            if (at + 2 >= body.length()
                    || !HexFormat.isHexDigit(body.charAt(at + 1))
                    || !HexFormat.isHexDigit(body.charAt(at + 2))) {
                throw new UserException("\\x in a name needs two hexadecimal digits. Write \\\\ for a backslash.");
            }
            out.append((char) HexFormat.fromHexDigits(body, at + 1, at + 3));
            return at + 3;
        } else if (control >= 0) {
            out.append("\007\b\033\f\n\r\t\013\0".charAt(control));
        } else if (c < ' ' || "\\'\"`/=".indexOf(c) >= 0) {
            out.append(c);
        } else if (c != 'N') { // \N stands for nothing at all.
            out.append('\\').append(c);
        }
        return at + 1;
    }

    private static String fromDigits(String digits, int radix) {
        int width = radix == 16 ? 2 : 8;
        String padded = "0".repeat(Math.floorMod(-digits.length(), width)) + digits;
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < padded.length(); at += width) {
            out.append((char) Integer.parseInt(padded, at, at + width, radix));
        }
        return out.toString();
    }

    /** A piece of the caller's text, short enough for a message. */
    public static String excerpt(String text) {
        return text.codePointCount(0, text.length()) <= 60
                ? text
                : text.substring(0, text.offsetByCodePoints(0, 60)) + "…";
    }
}
