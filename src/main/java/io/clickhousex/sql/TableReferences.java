package io.clickhousex.sql;

import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a statement's text says of the tables that it reads.
 *
 * @param tables may hold a name that turns out to be no table
 * @param indirect whether a table function picks further tables, as {@code merge} does
 * @param withoutFinal those of the tables that stand at least once with no FINAL of their own
 */
public record TableReferences(List<TableName> tables, boolean indirect, List<TableName> withoutFinal) {
    public static TableReferences in(ReadStatement statement) {
        Tokens tokens = Tokens.of(statement.text(), statement.parameters());
        BitSet positions = TablePositions.in(tokens);
        Set<TableName> tables = new LinkedHashSet<>();
        Set<String> aliases = new HashSet<>();
        Map<String, Span> subqueries = new HashMap<>();
        boolean indirect = false;
        Set<TableName> withoutFinal = new LinkedHashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (!tokens.isName(i)) {
                continue;
            }
            String word = tokens.value(i);
            boolean called = tokens.is(i + 1, '(');

            if (tokens.is(i - 1, "AS")) {
                aliases.add(word);
            } else if (tokens.is(i + 1, "AS") && tokens.is(i + 2, '(')) {
                subqueries.put(word, Span.after(tokens, i + 2));
            } else if (positions.get(i) && called && TableFunctions.staysInside(word)) {
                indirect |= picksTables(tokens, i);
            } else if (positions.get(i) || (tokens.is(i - 1, "IN") && !called && !aliases.contains(word))) {
                if (tokens.lastPart(i) > i
                        || !subqueries.getOrDefault(word, Span.NONE).holds(i)) {
                    tables.add(TableName.at(tokens, i));
                    if (!hasFinal(tokens, i)) {
                        withoutFinal.add(TableName.at(tokens, i));
                    }
                }
            }
        }
        return new TableReferences(List.copyOf(tables), indirect, List.copyOf(withoutFinal));
    }

    /** FINAL follows the name, a view's arguments and any alias. */
    private static boolean hasFinal(Tokens tokens, int table) {
        int next = tokens.lastPart(table) + 1;
        next = tokens.is(next, '(') ? tokens.after(next) : next;
        if (tokens.is(next, "AS")) {
            next += 2;
        } else if (tokens.isName(next) && !tokens.is(next, "FINAL") && OperandBoundaries.endsOperand(tokens, next)) {
            next++;
        }
        return tokens.is(next, "FINAL");
    }

    /** The same select with each {@code view(…)} as a plain subquery, which the engine's query tree sees into. */
    public static ReadStatement withoutViewCalls(ReadStatement select) {
        Tokens tokens = Tokens.of(select.text(), select.parameters());
        StringBuilder text = new StringBuilder(select.text());
        TablePositions.in(tokens).stream()
                .filter(i -> tokens.is(i, "view") && tokens.is(i + 1, '('))
                .forEach(i -> text.replace(tokens.start(i), tokens.end(i), "    "));
        return new ReadStatement(text.toString(), select.parameters(), select.kind(), select.formatDropped());
    }

    /** A table that {@code cluster} names as {@code db.table} is found like any other. */
    private static boolean picksTables(Tokens tokens, int call) {
        return switch (tokens.value(call).toLowerCase(Locale.ROOT)) {
            case "merge" -> true;
            case "cluster", "clusterallreplicas" ->
                tokens.items(call + 1).stream().skip(1).limit(1).anyMatch(table -> tokens.lastPart(table) == table);
            default -> false;
        };
    }

    /** Where the name of a WITH subquery hides a table's. */
    private record Span(int from, int to) {
        static final Span NONE = new Span(0, 0);

        static Span after(Tokens tokens, int open) {
            int end = open;
            while (end < tokens.size() && !tokens.is(end, ')')) {
                end = tokens.after(end);
            }
            return new Span(tokens.partner(open), end);
        }

        boolean holds(int index) {
            return from < index && index < to;
        }
    }
}
