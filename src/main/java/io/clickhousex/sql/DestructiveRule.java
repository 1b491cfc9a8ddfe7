package io.clickhousex.sql;

import java.util.Optional;
import java.util.Set;

/** Names the operation by which a statement removes or overwrites data. In doubt, a statement is destructive. */
final class DestructiveRule {
    /** Statements that remove no data, whatever operations they name. */
    private static final Set<String> HARMLESS = Words.of("""
            SELECT SHOW DESCRIBE DESC EXISTS GRANT REVOKE CHECK KILL INSERT WITH FROM CREATE
            """);

    private static final Set<String> OBJECTS = Words.of("""
            COLUMN CONSTRAINT DATABASE DETACHED DICTIONARY FUNCTION INDEX PART PARTITION PROJECTION REPLICA ROLE
            STATISTICS TABLE USER VIEW
            """);

    private DestructiveRule() {}

    static Optional<String> find(Tokens tokens) {
        boolean harmless = false;
        int start = 0;
        boolean detaches = false;
        for (int i = 0; i < tokens.size(); i++) {
            if (Grammar.joinsStatements(tokens, i)) {
                start = i + 2;
            }
            if (i == start) {
                harmless = HARMLESS.contains(tokens.keyword(i)) && (i == 0 || !tokens.is(i, "WITH"));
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
