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
import java.util.Optional;
import java.util.Set;

/**
 * What a statement's text says of the tables that it reads.
 *
 * @param tables may hold a name that turns out to be no table
 * @param functions the table functions, in lower case
 * @param withoutFinal those of the tables that stand at least once with no FINAL of their own
 */
public record TableReferences(List<TableName> tables, Set<String> functions, List<TableName> withoutFinal) {
    public static TableReferences in(ReadStatement statement) {
        return in(Tokens.of(statement.text(), statement.parameters()));
    }

    public static TableReferences in(Tokens tokens) {
        BitSet positions = TablePositions.in(tokens);
        Set<TableName> tables = new LinkedHashSet<>();
        Set<String> aliases = new HashSet<>();
        Map<String, Span> subqueries = new HashMap<>();
        Set<String> functions = new HashSet<>();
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
            } else if (positions.get(i)
                    && called
                    && (TableFunctions.staysInside(word) || word.matches("file|url|s3"))) {
                functions.add(word.toLowerCase(Locale.ROOT));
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
        return new TableReferences(List.copyOf(tables), functions, List.copyOf(withoutFinal));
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

    /** The SQL of each argument of a parameterised view. Empty unless it is called just once. */
    public static Optional<Map<String, String>> argumentsOf(Tokens tokens, TableName view) {
        int[] calls = TablePositions.in(tokens).stream()
                .filter(i -> tokens.isName(i) && TableName.at(tokens, i).name().equals(view.name()))
                .map(i -> tokens.lastPart(i) + 1)
                .filter(open -> tokens.is(open, '('))
                .toArray();
        if (calls.length != 1) {
            return Optional.empty();
        }
        Map<String, String> arguments = new HashMap<>();
        int end = tokens.partner(calls[0]);
        List<Integer> items = tokens.items(calls[0]);
        for (int i = 0; i < items.size(); i++) {
            arguments.put(
                    tokens.value(items.get(i)),
                    tokens.between(items.get(i) + 2, i + 1 < items.size() ? items.get(i + 1) - 1 : end));
        }
        return Optional.of(arguments);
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
