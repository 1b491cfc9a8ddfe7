package io.clickhousex.advice.check.rows;

import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.SortKey;
import io.clickhousex.advice.model.Union;
import io.clickhousex.sql.lex.Tokens;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** ORDER BY and LIMIT at the end of a UNION bind to its last branch alone. */
public final class UnionOrderCheck implements Check {
    private static final String MEND = " Write SELECT * FROM (… UNION …), with ORDER BY and LIMIT after the bracket.";

    @Override
    public String subject() {
        return "UNION";
    }

    /** The tree has lost the brackets that would show that the last branch alone is meant. */
    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("union")
                && query.reached().texts().stream()
                        .anyMatch(tokens -> IntStream.range(0, tokens.size()).anyMatch(i -> endsInClause(tokens, i)));
    }

    private static boolean endsInClause(Tokens tokens, int union) {
        if (!tokens.is(union, "UNION")
                || tokens.is(union + 1, '(')
                || (tokens.is(union + 2, '(') && !tokens.is(union + 1, "SELECT"))) {
            return false;
        }
        int at = union + 1;
        while (at < tokens.size()
                && !tokens.is(at, ')')
                && !tokens.keyword(at).matches("UNION|LIMIT")
                && !tokens.is(at, "ORDER", "BY")) {
            at = tokens.after(at);
        }
        return tokens.keyword(at).matches("LIMIT|ORDER");
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        return query.tree().all(Union.class).flatMap(union -> judge(query, union).stream());
    }

    private static Optional<Note> judge(CheckedQuery query, Union union) {
        List<Relation> branches = union.inputs();
        if (!(branches.get(branches.size() - 1) instanceof Select last)
                || (branches.get(0) instanceof Select first
                        && first.limit().count().isPresent())) {
            return Optional.empty();
        }
        boolean isRoot = union.id() == query.tree().root().id();
        if (last.limit().count().orElse(null) instanceof Constant limit) {
            String cause = "LIMIT " + limit.literal() + " binds only to the last branch of the UNION, which ";
            Optional<Long> rows = query.result()
                    .filter(result -> isRoot && !result.outcome().truncated())
                    .map(result -> result.outcome().rows())
                    .or(() -> query.probe(sql -> "SELECT count() FROM (" + sql.query(union) + ")")
                            .map(row -> row.number(0)));
            if (rows.isEmpty()) {
                return Optional.of(Note.possible(cause + "may give more rows." + MEND));
            }
            if (rows.get() > NumberUtils.toLong(limit.literal())) {
                return Optional.of(Note.measured(cause + "gives " + rows.get() + " rows." + MEND));
            }
        }
        if (!isRoot || last.order().isEmpty()) {
            return Optional.empty();
        }
        String cause = "ORDER BY binds only to the last branch of the UNION, so the result ";
        return isSorted(query, last)
                .map(sorted -> sorted
                        ? Optional.<Note>empty()
                        : Optional.of(Note.measured(cause + "is not in that order." + MEND)))
                .orElse(Optional.of(Note.possible(cause + "may not be in that order." + MEND)));
    }

    /** By the first key. Empty if the result does not show it. */
    private static Optional<Boolean> isSorted(CheckedQuery query, Select last) {
        SortKey key = last.order().get(0);
        int column = last.projection().indexOf(key.value());
        Comparator<String> ascending = key.value().type().isNumber()
                ? Comparator.comparingDouble(NumberUtils::toDouble)
                : Comparator.naturalOrder();
        return query.result()
                .filter(result -> column >= 0 && result.isComplete())
                .map(result -> result.values(column))
                .map(values -> values.stream()
                        .sorted(key.descending() ? ascending.reversed() : ascending)
                        .toList()
                        .equals(values));
    }
}
