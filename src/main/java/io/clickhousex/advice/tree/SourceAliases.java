package io.clickhousex.advice.tree;

import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** The names by which a select's text calls the sources of its joins. The tree has names of its own in their place. */
final class SourceAliases {
    /** One source of a FROM. The name is empty for a subquery. */
    private record Source(String name, String alias) {}

    private final List<List<Source>> clauses = new ArrayList<>();
    private final Set<List<String>> qualified = new HashSet<>();

    SourceAliases(Tokens tokens) {
        BitSet tables = TablePositions.in(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.keyword(i).equals("FROM")) {
                clauses.add(sourcesAfter(tokens, tables, i));
            } else if (tokens.is(i, '.')) {
                qualified.add(List.of(tokens.value(i - 1), tokens.value(i + 1)));
            }
        }
    }

    /** Those of the first FROM with these tables in this order. A source that is no table is the empty string. */
    List<String> of(List<String> dottedTables) {
        return clauses.stream()
                .filter(sources -> sources.size() == dottedTables.size()
                        && IntStream.range(0, sources.size())
                                .allMatch(i -> dottedTables.get(i).isEmpty()
                                        || dottedTables
                                                .get(i)
                                                .endsWith("." + sources.get(i).name())))
                .findFirst()
                .orElse(List.of())
                .stream()
                .map(Source::alias)
                .toList();
    }

    /** Whether the text ever writes the column after this alias. */
    boolean qualifies(String alias, String column) {
        return qualified.contains(List.of(alias, StringUtils.substringBefore(column, '.')));
    }

    private static List<Source> sourcesAfter(Tokens tokens, BitSet tables, int from) {
        List<Source> sources = new ArrayList<>();
        for (int at = from + 1;
                at < tokens.size() && !tokens.is(at, ')') && !tokens.keyword(at).matches("SELECT|FROM");
                at = tokens.after(at)) {
            if (tables.get(at)) {
                String name = tokens.isName(at) ? TableName.at(tokens, at).name() : "";
                int next = tokens.isName(at) ? tokens.lastPart(at) + 1 : at;
                next = tokens.is(next, '(') ? tokens.after(next) : next;
                next += tokens.is(next, "AS") ? 1 : 0;
                boolean hasAlias = tokens.isName(next)
                        && !tokens.is(next, "FINAL")
                        && (tokens.is(next - 1, "AS") || qualifiesAny(tokens, tokens.value(next)));
                sources.add(new Source(name, hasAlias ? tokens.value(next) : name));
            }
        }
        return sources;
    }

    /** A keyword never stands before a dot. */
    private static boolean qualifiesAny(Tokens tokens, String word) {
        return IntStream.range(0, tokens.size())
                .anyMatch(i -> tokens.is(i + 1, '.') && tokens.value(i).equals(word));
    }
}
