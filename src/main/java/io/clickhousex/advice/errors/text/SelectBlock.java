package io.clickhousex.advice.errors.text;

import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One SELECT of a query, from that word to the end of its last clause. */
public record SelectBlock(SqlText sql, int start, int end) {
    /** An entry of the SELECT list. Its name is its alias, its column, {@code *}, or else its text. */
    public record ListItem(String name, int from, int to, boolean aliased) {}

    /** A table, a subquery, or the text of a table function. Its name is its alias if it has one, and may be empty. */
    public record FromItem(
            String name, Optional<TableName> table, Optional<SelectBlock> select, Optional<String> function) {}

    /** The innermost that holds the token. */
    public static Optional<SelectBlock> around(SqlText sql, int index) {
        return IntStream.iterate(index, at -> at >= 0, at -> at - 1)
                .filter(at -> sql.tokens().keyword(at).equals("SELECT"))
                .mapToObj(at -> startingAt(sql, at))
                .filter(block -> index < block.end)
                .findFirst();
    }

    public static Stream<SelectBlock> all(SqlText sql) {
        return sql.indexes()
                .filter(at -> sql.tokens().keyword(at).equals("SELECT"))
                .mapToObj(at -> startingAt(sql, at));
    }

    private static SelectBlock startingAt(SqlText sql, int start) {
        Tokens tokens = sql.tokens();
        int end = start;
        while (end < tokens.size()
                && !tokens.is(end, ')')
                && !tokens.keyword(end).matches("UNION|INTERSECT")
                && !tokens.is(end, "EXCEPT", "SELECT")) {
            end = tokens.after(end);
        }
        return new SelectBlock(sql, start, end);
    }

    /** Its tokens outside all brackets. */
    public IntStream topLevel() {
        return IntStream.iterate(start, at -> at < end, sql.tokens()::after);
    }

    /** The first word of the clause that holds the token. */
    public String clauseAt(int index) {
        return topLevel()
                .filter(at -> at <= index)
                .mapToObj(sql.tokens()::keyword)
                .filter(word -> word.matches("SELECT|FROM|(PRE)?WHERE|GROUP|HAVING|QUALIFY|ORDER|LIMIT"))
                .reduce("", (earlier, later) -> later);
    }

    public List<ListItem> items() {
        Tokens tokens = sql.tokens();
        List<ListItem> items = new ArrayList<>();
        int from = tokens.is(start + 1, "DISTINCT") ? start + 2 : start + 1;
        int last = topLevel()
                .filter(at -> tokens.keyword(at).equals("FROM"))
                .findFirst()
                .orElse(end);
        for (int at = from; at <= last; at = at == last ? at + 1 : tokens.after(at)) {
            if (at == last || tokens.is(at, ',')) {
                items.add(item(from, at));
                from = at + 1;
            }
        }
        return items;
    }

    private ListItem item(int from, int to) {
        Tokens tokens = sql.tokens();
        boolean withAs = tokens.is(to - 2, "AS");
        if (to - from > 1
                && (withAs
                        || (sql.isName(to - 1)
                                && (sql.at(to - 2).matches("(?i)[)\\]]|END") || sql.operandEnd(to - 2) == to - 1)))) {
            return new ListItem(tokens.value(to - 1), from, withAs ? to - 2 : to - 1, true);
        }
        boolean bare = tokens.lastPart(from) == to - 1 || tokens.is(to - 1, '*');
        return new ListItem(
                bare ? tokens.value(to - 1) : tokens.is(from, '*') ? "*" : sql.between(from, to), from, to, false);
    }

    public List<FromItem> sources() {
        BitSet tables = TablePositions.in(sql.tokens());
        return topLevel().filter(tables::get).mapToObj(this::source).toList();
    }

    private FromItem source(int at) {
        Tokens tokens = sql.tokens();
        int open = tokens.lastPart(at) + 1;
        boolean called = tokens.isName(at) && tokens.is(open, '(');
        int next = called ? tokens.after(open) : Math.max(at + 1, sql.operandEnd(at));
        int alias = tokens.is(next, "AS") ? next + 1 : next;
        String name =
                sql.isName(alias) ? tokens.value(alias) : tokens.isName(at) ? tokens.value(tokens.lastPart(at)) : "";
        if (!tokens.isName(at)) {
            return new FromItem(
                    name, Optional.empty(), tokens.is(at, '(') ? inside(at) : Optional.empty(), Optional.empty());
        } else if (called) {
            // The engine would run a subquery among the arguments just to describe the function.
            boolean plain = IntStream.range(open, next).noneMatch(i -> tokens.is(i, "SELECT"));
            return new FromItem(
                    name,
                    Optional.empty(),
                    tokens.is(at, "view") ? inside(open) : Optional.empty(),
                    Optional.of(sql.between(at, next)).filter(call -> plain));
        }
        Optional<SelectBlock> defined = IntStream.range(0, at)
                .filter(i -> tokens.lastPart(at) == at
                        && tokens.value(i).equals(tokens.value(at))
                        && tokens.is(i + 1, "AS")
                        && tokens.is(i + 2, '(')
                        && tokens.partner(i + 2) < at)
                .boxed()
                .reduce((earlier, later) -> later)
                .flatMap(i -> inside(i + 2));
        return new FromItem(
                name,
                defined.isPresent() ? Optional.empty() : Optional.of(TableName.at(tokens, at)),
                defined,
                Optional.empty());
    }

    private Optional<SelectBlock> inside(int open) {
        return IntStream.iterate(open + 1, at -> at < sql.tokens().partner(open), sql.tokens()::after)
                .filter(at -> sql.tokens().is(at, "SELECT"))
                .mapToObj(at -> startingAt(sql, at))
                .findFirst();
    }
}
