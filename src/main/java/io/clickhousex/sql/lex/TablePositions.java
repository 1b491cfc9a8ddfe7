package io.clickhousex.sql.lex;

import java.util.BitSet;
import java.util.Locale;
import java.util.Set;

/** Finds where a table may start. Where a word can be read in two ways, the reading that finds more tables wins. */
public final class TablePositions {
    private static final Set<String> END_TABLES =
            Set.of("PREWHERE", "WHERE", "HAVING", "WINDOW", "QUALIFY", "LIMIT", "UNION", "INTERSECT");
    private static final Set<String> NEXT_SELECT = Set.of("SELECT", "UNION", "EXCEPT", "INTERSECT");
    private static final Set<String> FOLLOW_ALIAS = Set.of("FINAL", "SAMPLE", "STREAM", "ON", "USING");
    private static final Set<String> FROM_IN_ARGUMENTS = KeywordSet.of("""
            EXTRACT TRIM LTRIM RTRIM SUBSTRING SUBSTR MID OVERLAY OVERLAYUTF8
            """);

    /** The tokens of one bracket, and whether it stands for a table, as in {@code FROM (a JOIN b)}. */
    private record Scope(int from, int to, boolean isTable) {}

    private enum Clause {
        OTHER,
        TABLES,
        ARRAY_JOIN
    }

    private final Tokens tokens;
    private final BitSet found = new BitSet();

    private TablePositions(Tokens tokens) {
        this.tokens = tokens;
    }

    public static BitSet in(Tokens tokens) {
        TablePositions positions = new TablePositions(tokens);
        if (tokens.is(0, "DESCRIBE") || tokens.is(0, "DESC")) {
            int table = tokens.is(1, "TEMPORARY") ? 2 : 1;
            table += tokens.is(table, "TABLE") ? 1 : 0;
            positions.found.set(
                    table, tokens.is(table, "VALUES") || !positions.isQuery(new Scope(table, tokens.size(), false)));
        }
        // The outer level of SHOW names databases and users after FROM, but takes no table expression.
        if (!tokens.is(0, "SHOW")) {
            positions.scan(new Scope(0, tokens.size(), false));
        }
        // Outer brackets come first, so each knows by its turn whether a table stands there.
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.is(i, '(') || tokens.is(i, '[')) {
                positions.enter(i);
            }
        }
        return positions.found;
    }

    private void enter(int open) {
        scan(new Scope(open + 1, tokens.partner(open), found.get(open)));
        if (tokens.is(open, '(') && tokens.isName(open - 1)) {
            nestedTables(tokens.value(open - 1).toLowerCase(Locale.ROOT), open);
        }
    }

    /** Some table functions take another table as an argument. */
    private void nestedTables(String function, int open) {
        int argument = switch (function) {
            case "loop" -> 0;
            case "cluster", "clusterallreplicas" -> 1;
            default -> -1;
        };
        if (argument >= 0) {
            tokens.items(open).stream().skip(argument).limit(1).forEach(this::nestedTable);
        } else if (function.equals("viewifpermitted")) {
            // The last ELSE is its own. Earlier ones belong to CASE.
            int otherwise = -1;
            for (int i = open + 1; i < tokens.partner(open); i = tokens.after(i)) {
                otherwise = tokens.is(i, "ELSE") ? i : otherwise;
            }
            if (otherwise >= 0) {
                nestedTable(otherwise + 1);
            }
        }
    }

    private void nestedTable(int start) {
        int table = OperandBoundaries.unwrapped(tokens, start);
        if (tokens.isName(table) && !tokens.is(table, "currentDatabase")) {
            found.set(table);
        }
    }

    private void scan(Scope scope) {
        boolean listsTables = scope.isTable && !isQuery(scope);
        Clause clause = listsTables ? Clause.TABLES : Clause.OTHER;
        if (listsTables && !tokens.is(scope.from, "EXPLAIN")) {
            found.set(scope.from);
        }
        boolean plainArguments = isSpecialCall(scope);
        boolean selectSeen = listsTables;
        boolean ordering = false;
        boolean matcherSeen = false;
        for (int i = scope.from; i < scope.to; i = tokens.after(i)) {
            String word = tokens.keyword(i);
            boolean fill = ordering && tokens.is(i - 2, "WITH", "FILL");
            if (word.equals("FROM") && !plainArguments && !fill && !isDistinctFrom(i) && mayStartTable(i + 1)) {
                clause = Clause.TABLES;
                found.set(i + 1);
            } else if (word.equals("JOIN") && (clause != Clause.OTHER || scope.isTable)) {
                if (tokens.keyword(i - 1).equals("ARRAY")
                        && OperandBoundaries.endsOperand(tokens, i - 2)
                        && mayStartArray(i + 1)) {
                    clause = Clause.ARRAY_JOIN;
                } else if (mayStartTable(i + 1)) {
                    clause = Clause.TABLES;
                    found.set(i + 1);
                }
            } else if (tokens.is(i, ',') && clause == Clause.TABLES) {
                found.set(i + 1);
            } else if (!found.get(i) && endsTables(word, i, selectSeen, matcherSeen)) {
                clause = Clause.OTHER;
            }
            matcherSeen = clause != Clause.OTHER && (matcherSeen || tokens.is(i, '*') || tokens.is(i, "COLUMNS"));
            selectSeen |= word.equals("SELECT");
            ordering |= tokens.is(i - 2, "ORDER", "BY") && !tokens.is(i, ',') && !word.equals("FROM");
            ordering &= !NEXT_SELECT.contains(word);
        }
    }

    /** Whether the bracket surely holds a query or rows, and not a table that is called select, with or values. */
    private boolean isQuery(Scope scope) {
        int first = scope.from;
        if (tokens.is(first, "VALUES")) {
            for (int i = first + 1; i < scope.to; i = tokens.after(i)) {
                if (!tokens.is(i, ',') && !tokens.is(i, '(')) {
                    return false;
                }
            }
            return tokens.is(first + 1, '(');
        }
        if (!OperandBoundaries.opensSelect(tokens, first) || tokens.is(first + 1, ',')) {
            return false;
        }
        for (int i = first; i < scope.to; i = tokens.after(i)) {
            if (tokens.is(i, "SELECT") && !tokens.is(i + 1, ',')) {
                return true;
            }
        }
        return false;
    }

    private boolean mayStartTable(int index) {
        return tokens.kind(index) != TokenKind.SYMBOL || tokens.is(index, '(');
    }

    private boolean mayStartArray(int index) {
        return mayStartTable(index) || tokens.is(index, '[') || tokens.is(index, '-') || tokens.is(index, '+');
    }

    private boolean endsTables(String word, int index, boolean selectSeen, boolean matcherSeen) {
        return switch (word) {
            case "GROUP", "ORDER" -> tokens.is(index + 1, "BY");
            // After * or COLUMNS(…) it may only leave a column out.
            case "EXCEPT" -> !matcherSeen && OperandBoundaries.endsOperand(tokens, index - 1);
            // It ends the tables of a select that starts with FROM. In another, it may be a table's alias.
            case "SELECT" ->
                OperandBoundaries.endsOperand(tokens, index - 1)
                        && !(selectSeen
                                && (tokens.is(index + 1, ',')
                                        || namesColumns(index + 1)
                                        || FOLLOW_ALIAS.contains(tokens.keyword(index + 1))
                                        || opensJoin(index + 1)));
            default -> END_TABLES.contains(word) && OperandBoundaries.endsOperand(tokens, index - 1);
        };
    }

    /** The list after a table's alias, as in {@code t AS u (a, b)}. */
    private boolean namesColumns(int open) {
        return tokens.is(open, '(') && tokens.isName(open + 1) && tokens.endsItem(open + 2);
    }

    /** A join has at most four words before JOIN, as in GLOBAL LEFT ANY OUTER JOIN. */
    private boolean opensJoin(int index) {
        for (int i = index; i <= index + 5 && tokens.kind(i) == TokenKind.WORD; i++) {
            if (tokens.is(i, "JOIN")) {
                return true;
            }
        }
        return false;
    }

    /** {@code a IS [NOT] DISTINCT FROM b}, and not a column called is with the alias distinct. */
    private boolean isDistinctFrom(int from) {
        int length = tokens.is(from - 3, "IS", "NOT", "DISTINCT") ? 3 : tokens.is(from - 2, "IS", "DISTINCT") ? 2 : 0;
        return length > 0 && OperandBoundaries.endsOperand(tokens, from - length - 1);
    }

    /** The arguments of a call like {@code EXTRACT(DAY FROM d)}, unless they are a query. */
    private boolean isSpecialCall(Scope scope) {
        if (!FROM_IN_ARGUMENTS.contains(tokens.keyword(scope.from - 2))
                || OperandBoundaries.opensSelect(tokens, scope.from)) {
            return false;
        }
        for (int i = scope.from; i < scope.to; i = tokens.after(i)) {
            if (tokens.is(i, "SELECT") || tokens.is(i, "UNION") || tokens.is(i, "EXPLAIN")) {
                return false;
            }
        }
        return true;
    }
}
