package io.clickhousex.sql.files;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.PathRule;
import io.clickhousex.sql.rules.SqlInStringRule;
import java.net.URI;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A place where a statement names a local file.
 *
 * @param first the first of the tokens that name it
 * @param form what takes their place, with {@code %s} for the path
 */
public record FileMention(int first, int last, String path, String form) {
    static final int MOST = 100;

    private static final Pattern FILE_URL = Pattern.compile("(?i)^file://(localhost(?=/))?");

    /** In the order of the text. */
    static List<FileMention> in(Tokens tokens, BitSet tables) {
        List<FileMention> mentions = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tables.get(i)) {
                (tokens.isCall(i) ? call(tokens, i) : table(tokens, i)).ifPresent(mentions::add);
            } else if (tokens.is(i - 1, "IN")
                    && !tokens.is(0, "SHOW")
                    && isLoneName(tokens, i)
                    && PathRule.looksLikePath(tokens.value(i))) {
                mentions.add(new FileMention(i, i, path(tokens, i), " (SELECT * FROM file(%s)) "));
            }
        }
        return mentions;
    }

    /** Whether the argument is one string or String parameter, whose value the engine sees just as we do. */
    public static boolean isWritten(Tokens tokens, int argument) {
        return SqlInStringRule.written(tokens, argument).isPresent();
    }

    private static Optional<FileMention> call(Tokens tokens, int name) {
        int argument = name + 2;
        String function = tokens.value(name);
        boolean local = function.equalsIgnoreCase("file")
                || (function.equalsIgnoreCase("url")
                        && FILE_URL.matcher(tokens.value(argument)).find());
        return local && isWritten(tokens, argument)
                ? Optional.of(new FileMention(name, argument, path(tokens, argument), " file(%s"))
                : Optional.empty();
    }

    private static Optional<FileMention> table(Tokens tokens, int index) {
        String name = tokens.value(index);
        boolean isPath =
                tokens.kind(index) == TokenKind.STRING || (isLoneName(tokens, index) && PathRule.looksLikePath(name));
        if (!isPath || tokens.is(index + 1, '.')) {
            return Optional.empty();
        }
        if (name.contains("://") && !FILE_URL.matcher(name).find()) {
            throw new UserException("A URL is no table. Read it with url() or s3().");
        }
        return Optional.of(new FileMention(index, index, path(tokens, index), " file(%s) "));
    }

    private static boolean isLoneName(Tokens tokens, int index) {
        return tokens.isName(index) && !tokens.is(index + 1, '.') && !tokens.is(index + 1, '(');
    }

    private static String path(Tokens tokens, int index) {
        String typed = tokens.value(index);
        if (!FILE_URL.matcher(typed).find()) {
            return typed;
        }
        String path = FILE_URL.matcher(typed).replaceFirst("");
        try {
            return URI.create(path).getSchemeSpecificPart();
        } catch (IllegalArgumentException notEncoded) {
            return path;
        }
    }
}
