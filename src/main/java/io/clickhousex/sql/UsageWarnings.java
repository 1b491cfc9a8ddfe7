package io.clickhousex.sql;

import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.Lexer;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Notes on an admitted statement that runs, but not as its author is likely to have meant. */
public final class UsageWarnings {
    private static final Pattern PLACEHOLDER = Pattern.compile("%\\((\\w++)\\)s|\\{\\s*+(\\w++)\\s*+:");
    private static final Set<String> RETURN_ROWS = KeywordSet.of("SELECT FROM SHOW DESCRIBE DESC EXISTS EXPLAIN CHECK");

    private UsageWarnings() {}

    public static List<String> inRead(String sql, Set<String> parameters) {
        return parameters.isEmpty() ? List.of() : inPlaceholders(sql, parameters);
    }

    public static List<String> inWrite(String sql, Set<String> parameters) {
        InsertHead insert = new InsertHead();
        Tokens head = Tokens.until(sql, Map.of(), insert);
        String code = insert.data() == InsertHead.Data.RAW ? sql.substring(0, head.end(head.size() - 1)) : sql;
        List<String> notes = new ArrayList<>(inRead(code, parameters));
        fleeting(
                        head,
                        "pass database",
                        "give a write its own SETTINGS clause, and for reads ask the user to put the setting in the profile's DSN")
                .ifPresent(notes::add);
        if (RETURN_ROWS.contains(head.keyword(0))) {
            notes.add("Its rows were discarded: this tool returns none.");
        }
        return notes;
    }

    /** For a write by a tool that returns rows and has no argument for the database. */
    public static Optional<String> fleeting(String sql) {
        return fleeting(Tokens.until(sql, Map.of(), new InsertHead()), "write db.table", "use a SETTINGS clause");
    }

    private static Optional<String> fleeting(Tokens head, String insteadOfUse, String forSettings) {
        if (head.is(0, "USE")) {
            return Optional.of("USE does not outlast this call; " + insteadOfUse + ".");
        }
        if (head.is(0, "SET") && !head.is(1, "DEFAULT", "ROLE")) {
            return Optional.of("SET does not outlast this call; " + insteadOfSet(head, forSettings) + ".");
        }
        return head.is(0, "CREATE", "TEMPORARY")
                ? Optional.of("A temporary table does not outlast this call; use a Memory table.")
                : Optional.empty();
    }

    private static String insteadOfSet(Tokens head, String forSettings) {
        if (head.is(1, "ROLE")) {
            return "ask the user to set the connection's role";
        }
        return head.value(1).startsWith("param_") ? "pass the parameter with the statement that uses it" : forSettings;
    }

    private static List<String> inPlaceholders(String sql, Set<String> parameters) {
        Set<String> bound = new HashSet<>();
        Set<String> quoted = new LinkedHashSet<>();
        boolean pythonStyle = false;
        boolean doubledPercent = false;
        boolean afterLike = false;
        Lexer lexer = new Lexer(sql);
        while (lexer.next()) {
            String token = sql.substring(lexer.start(), lexer.end());
            switch (lexer.kind()) {
                case LITERAL_PLACEHOLDER, TYPED_PLACEHOLDER -> addNames(token, bound);
                case STRING -> addNames(token, quoted);
                default -> {}
            }
            pythonStyle |= lexer.kind() == TokenKind.LITERAL_PLACEHOLDER;
            // A pattern means the same either way.
            doubledPercent |= lexer.kind() == TokenKind.STRING && !afterLike && token.contains("%%");
            afterLike = token.equalsIgnoreCase("LIKE") || token.equalsIgnoreCase("ILIKE");
        }
        List<String> notes = new ArrayList<>();
        quoted.stream()
                .filter(name -> parameters.contains(name) && !bound.contains(name))
                .findFirst()
                .ifPresent(name -> notes.add("Parameter " + SqlQuoting.excerpt(name)
                        + " was not used, because a placeholder inside quotes is text; remove the quotes."));
        if (pythonStyle && doubledPercent) {
            notes.add("%% is sent as written; write % for one percent sign.");
        }
        return notes;
    }

    private static void addNames(String text, Set<String> names) {
        Matcher placeholder = PLACEHOLDER.matcher(text);
        while (placeholder.find()) {
            names.add(placeholder.group(placeholder.group(1) == null ? 2 : 1));
        }
    }
}
