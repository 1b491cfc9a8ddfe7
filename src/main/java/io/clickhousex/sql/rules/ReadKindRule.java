package io.clickhousex.sql.rules;

import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.InsertHead;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.Lexer;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A read is a select, SHOW, DESCRIBE, EXISTS, or EXPLAIN of a select, with no write attached. */
public final class ReadKindRule {
    private static final Set<String> OPENINGS = KeywordSet.of("SELECT WITH FROM SHOW DESCRIBE DESC EXISTS EXPLAIN");
    private static final Set<String> OTHER_OPENINGS = KeywordSet.of("""
            ALTER ATTACH BACKUP BEGIN CHECK COMMIT COPY CREATE DELETE DETACH DROP EXCHANGE EXECUTE GRANT INSERT KILL MOVE
            OPTIMIZE RENAME REPLACE RESTORE REVOKE ROLLBACK SET SYSTEM TRUNCATE UNDROP UPDATE WATCH
            """);
    private static final String MEND = "Send SELECT, SHOW, DESCRIBE, EXISTS, or EXPLAIN of a select.";
    private static final Set<String> EXPLAIN_KINDS = KeywordSet.of("""
            AST SYNTAX QUERY TREE PLAN PIPELINE ESTIMATE ANALYZE WHATIF
            """);

    private ReadKindRule() {}

    /** Whether the text opens as a write or DDL does. */
    public static boolean opensWrite(String sql) {
        try {
            InsertHead insert = new InsertHead();
            Tokens head = Tokens.until(
                    sql, Map.of(), tokens -> insert.test(tokens) || (tokens.size() == 1 && !tokens.is(0, "WITH")));
            return insert.isInsert() || OTHER_OPENINGS.contains(head.keyword(0));
        } catch (UserException leftToTheGuard) {
            return false;
        }
    }

    /** Refuses a write by its first word, so that a fault further on, as in an INSERT's data, does not hide the cause. */
    public static void checkOpening(String sql) {
        if (sql.stripLeading().startsWith("```")) {
            throw new UserException("The SQL is inside a Markdown code fence. Send it bare.");
        }
        Lexer lexer = new Lexer(sql);
        if (lexer.next() && lexer.kind() == TokenKind.WORD) {
            String word = sql.substring(lexer.start(), lexer.end());
            String keyword = word.toUpperCase(Locale.ROOT);
            if (keyword.equals("USE")) {
                throw new UserException(words ->
                        "USE is refused: each call stands alone. " + words.term(MessageTerm.NAME_DATABASE) + ".");
            } else if (OTHER_OPENINGS.contains(keyword)) {
                throw notARead(word);
            } else if (!OPENINGS.contains(keyword)) {
                throw new UserException(
                        SqlQuoting.excerpt(word) + " starts no statement that this read-only tool runs. " + MEND);
            }
        }
    }

    public static ReadKind check(Tokens tokens) {
        ReadKind kind = switch (tokens.keyword(0)) {
            case "SHOW" -> ReadKind.SHOW;
            case "DESCRIBE", "DESC" -> ReadKind.DESCRIBE;
            case "EXISTS" -> ReadKind.EXISTS;
            case "EXPLAIN" -> ReadKind.EXPLAIN;
            default -> ReadKind.SELECT;
        };
        if (kind == ReadKind.SELECT || kind == ReadKind.EXPLAIN) {
            requireSelect(tokens, kind == ReadKind.EXPLAIN ? explained(tokens) : 0);
        }
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.is(i, "INTO", "OUTFILE")) {
                throw new UserException("INTO OUTFILE is refused: it writes a file. Remove it.");
            } else if (tokens.is(i, "INSERT", "INTO")) {
                throw notARead("INSERT");
            } else if (OperandBoundaries.joinsStatements(tokens, i)) {
                throw new UserException("PARALLEL WITH joins several statements. Send one a call.");
            }
        }
        return kind;
    }

    private static void requireSelect(Tokens tokens, int start) {
        int first = start;
        while (tokens.is(first, '(')) {
            first++;
        }
        if (!OperandBoundaries.opensSelect(tokens, first)) {
            throw notARead((start > 0 ? "EXPLAIN " : "") + SqlQuoting.excerpt(tokens.text(first)));
        }
    }

    /** Where the statement starts in {@code EXPLAIN kind option = value, … statement}. */
    public static int explained(Tokens tokens) {
        int at = 1;
        while (EXPLAIN_KINDS.contains(tokens.keyword(at)) && !tokens.is(at + 1, '=')) {
            at++;
        }
        while (tokens.isName(at) && tokens.is(at + 1, '=')) {
            at += tokens.is(at + 2, '-') ? 4 : 3;
            at += tokens.is(at, ',') ? 1 : 0;
        }
        return at;
    }

    private static UserException notARead(String what) {
        return new UserException(what.strip() + " is refused: this tool is read-only. " + MEND);
    }
}
