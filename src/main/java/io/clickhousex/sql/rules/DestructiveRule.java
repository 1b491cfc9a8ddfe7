package io.clickhousex.sql.rules;

import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import java.util.Optional;
import java.util.Set;

/** Names the operation by which a statement removes or overwrites data. In doubt, a statement is destructive. */
public final class DestructiveRule {
    /** Statements that remove no data, whatever operations they name. */
    private static final Set<String> HARMLESS = KeywordSet.of("""
            SELECT SHOW DESCRIBE DESC EXISTS GRANT REVOKE CHECK KILL INSERT WITH FROM CREATE
            """);

    private static final Set<String> OBJECTS = KeywordSet.of("""
            COLUMN CONSTRAINT DATABASE DETACHED DICTIONARY FUNCTION INDEX PART PARTITION PROJECTION REPLICA ROLE
            STATISTICS TABLE USER VIEW
            """);

    private static final Set<String> SCHEDULES = KeywordSet.of("EVERY AFTER DEPENDS");
    private static final Set<String> AFTER_SCHEDULE = KeywordSet.of("APPEND TO ENGINE AS");

    private DestructiveRule() {}

    public static Optional<String> find(Tokens tokens) {
        boolean harmless = false;
        int start = 0;
        boolean detaches = false;
        boolean sets = false;
        for (int i = 0; i < tokens.size(); i++) {
            if (OperandBoundaries.joinsStatements(tokens, i)) {
                start = i + 2;
            }
            if (i == start) {
                int first = tokens.is(i, "EXPLAIN") && i == 0 ? ReadKindRule.explained(tokens) : i;
                harmless = HARMLESS.contains(tokens.keyword(first)) && (i == 0 || !tokens.is(i, "WITH"));
            }
            if (tokens.is(start, "EXPLAIN", "AST")) {
                // It is parsed and not run.
                continue;
            }
            sets |= tokens.is(i - 1, "SETTINGS");
            if (sets && truncatesOnInsert(tokens, i)) {
                return Optional.of(SqlQuoting.excerpt(tokens.value(i)));
            }
            if (i == start && refreshesOverTarget(tokens, i)) {
                return Optional.of("REFRESH without APPEND");
            }
            // Access entities put it after their kind, as in CREATE ROW POLICY OR REPLACE.
            if (tokens.is(i, "OR", "REPLACE") && !tokens.is(i + 2, '(')) {
                return Optional.of("CREATE OR REPLACE");
            }
            detaches |= tokens.is(i, "DETACH");
            Optional<String> operation =
                    harmless || isName(tokens, i) ? Optional.empty() : operationAt(tokens, i, detaches);
            if (operation.isPresent()) {
                return operation;
            }
        }
        return Optional.empty();
    }

    /** Files, S3, Azure and HDFS each have such a setting. With no value, it is on. */
    private static boolean truncatesOnInsert(Tokens tokens, int index) {
        return (tokens.is(index - 1, "SETTINGS") || tokens.is(index - 1, ','))
                && tokens.isName(index)
                && tokens.value(index).endsWith("_truncate_on_insert")
                && !(tokens.is(index + 1, '=')
                        && (tokens.text(index + 2).equals("0") || tokens.is(index + 2, "false")));
    }

    /** Each refresh of such a view replaces all rows of the table after TO, and the first one starts at once. */
    private static boolean refreshesOverTarget(Tokens tokens, int start) {
        boolean isView = false;
        boolean replaces = false;
        for (int i = start; i < tokens.size() && !OperandBoundaries.joinsStatements(tokens, i); i = tokens.after(i)) {
            isView |= tokens.is(i, "MATERIALIZED", "VIEW");
            // After ON or a comma stands the name of a cluster, a setting or a view that it depends on.
            String word = tokens.is(i - 1, "ON") || tokens.is(i - 1, ',') ? "" : tokens.keyword(i);
            if (word.equals("REFRESH") && SCHEDULES.contains(tokens.keyword(i + 1))) {
                replaces = isView;
            } else if (replaces && AFTER_SCHEDULE.contains(word)) {
                return word.equals("TO");
            }
        }
        return false;
    }

    private static boolean isName(Tokens tokens, int index) {
        return (index == 2 && tokens.is(1, "TABLE"))
                || tokens.is(index - 2, "ADD", "COLUMN")
                || tokens.is(index - 2, "MODIFY", "COLUMN");
    }

    private static Optional<String> operationAt(Tokens tokens, int index, boolean detaches) {
        String word = tokens.keyword(index);
        String next = tokens.keyword(index + 1);
        String withObject = OBJECTS.contains(next) ? word + " " + next : word;
        return Optional.ofNullable(
                switch (word) {
                    case "DROP" -> withObject;
                    // truncate(x) rounds a number.
                    case "TRUNCATE" -> tokens.is(index + 1, '(') ? null : word;
                    case "DELETE", "UPDATE" -> word;
                    case "REPLACE" ->
                        index == 0 || OBJECTS.contains(next) || next.equals("TEMPORARY") ? withObject : null;
                    case "CLEAR" -> OBJECTS.contains(next) ? withObject : null;
                    case "PERMANENTLY" -> detaches ? "DETACH PERMANENTLY" : null;
                    default -> null;
                });
    }
}
