package io.clickhousex.sql.bind;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.Lexer;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.TypedPlaceholder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the caller's values to the placeholders of one statement. */
public record ParameterBinder(Map<String, ? extends @Nullable Object> values, SizeLimit limit) {

    /** The text with a literal in place of each {@code %(name)s}. */
    public String expand(String sql) {
        if (!sql.contains("%(")) {
            return sql;
        }
        // A dollar sign in a value could close what looks like a $tag$ earlier in the text.
        String dollar = sql.contains("$") ? "\\x24" : "$";
        StringBuilder out = new StringBuilder();
        int copied = 0;
        Lexer lexer = new Lexer(sql);
        while (lexer.next()) {
            if (lexer.kind() == TokenKind.LITERAL_PLACEHOLDER) {
                String name = sql.substring(lexer.start() + 2, lexer.end() - 2);
                out.append(sql, copied, lexer.start())
                        .append(gap(sql, lexer.start() - 1))
                        .append(write(name, null).replace("$", dollar))
                        .append(gap(sql, lexer.end()));
                copied = lexer.end();
                limit.checkLength(out.length());
            }
        }
        String expanded = out.append(sql, copied, sql.length()).toString();
        limit.check(expanded);
        return expanded;
    }

    /** Keeps a literal from merging with its neighbour, as in {@code --5} or {@code x'41'}. */
    private static String gap(String sql, int neighbour) {
        return neighbour < 0 || neighbour == sql.length() || " \n()[],=".indexOf(sql.charAt(neighbour)) >= 0 ? "" : " ";
    }

    /**
     * The text to send for each <code>{name:Type}</code>.
     *
     * @param definesView whether a placeholder without a value stays open, as a parameter of the view
     */
    public Map<String, String> typed(String sql, boolean definesView) {
        Map<String, String> bound = new HashMap<>();
        Set<String> seen = new HashSet<>();
        long size = 0;
        Lexer lexer = new Lexer(sql);
        while (lexer.next()) {
            if (lexer.kind() != TokenKind.TYPED_PLACEHOLDER) {
                continue;
            }
            String token = sql.substring(lexer.start(), lexer.end());
            TypedPlaceholder placeholder = TypedPlaceholder.of(token);
            String name = placeholder.name();
            if (seen.add(token) && (!definesView || values.containsKey(name))) {
                String text = write(name, placeholder);
                size += text.length();
                limit.checkParameters(size);
                if (!text.equals(bound.computeIfAbsent(name, unused -> text))) {
                    throw new UserException("Parameter " + SqlQuoting.excerpt(name)
                            + " is used with types that read it differently. Use one parameter for each type.");
                }
            }
        }
        return bound;
    }

    private String write(String name, @Nullable TypedPlaceholder typed) {
        String subject = "Parameter " + SqlQuoting.excerpt(name) + " ";
        if (typed == null && values instanceof TypedParameters) {
            throw new UserException(
                    subject + "is written as %(name)s, which this tool does not bind. Write {name:Type}.");
        }
        if (!values.containsKey(name)) {
            throw new UserException(subject + "has no value. Add it to the parameters.");
        }
        try {
            String text = typed == null ? SqlLiterals.of(values.get(name)) : TypedValues.of(values.get(name), typed);
            if (SizeLimit.hasHalfCharacter(text)) {
                throw new BindFailure(
                        "holds half of a surrogate pair, which UTF-8 cannot carry. Send whole characters.");
            }
            return text;
        } catch (BindFailure failure) {
            throw new UserException(subject + failure.getMessage());
        }
    }
}
