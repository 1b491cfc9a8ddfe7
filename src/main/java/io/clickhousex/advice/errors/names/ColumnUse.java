package io.clickhousex.advice.errors.names;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.SelectBlock;
import io.clickhousex.advice.errors.text.SelectBlock.FromItem;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The place where a query uses the name that the server does not know. */
record ColumnUse(FailedQuery failed, SelectBlock select, int from, int to) {
    /** The same name may be right elsewhere in the query, so this is the first use that nothing in reach explains. */
    static Optional<ColumnUse> find(FailedQuery failed) {
        SqlText sql = failed.sql();
        Tokens tokens = sql.tokens();
        String name = failed.error().name();
        return !failed.error().is(ErrorCodes.UNKNOWN_IDENTIFIER)
                ? Optional.empty()
                : sql.indexes()
                        .filter(at -> tokens.isName(at)
                                && !tokens.is(at - 1, '.')
                                && !tokens.is(at - 1, "AS")
                                && !sql.isCall(at))
                        .filter(at -> IntStream.iterate(at, i -> i <= tokens.lastPart(at), i -> i + 2)
                                .mapToObj(tokens::value)
                                .collect(joining("."))
                                .equals(name))
                        .boxed()
                        .flatMap(at -> SelectBlock.around(sql, at)
                                .map(select -> new ColumnUse(failed, select, at, tokens.lastPart(at) + 1))
                                .stream())
                        .filter(use -> !use.resolves())
                        .findFirst();
    }

    String column() {
        return failed.sql().tokens().value(to - 1);
    }

    /** Empty for a bare name. */
    String qualifier() {
        return to == from + 1 ? "" : failed.sql().tokens().value(to - 3);
    }

    String text() {
        return NoteText.brief(failed.sql().between(from, to));
    }

    /** The sources that the name could come from. */
    List<FromItem> sources() {
        return select.sources().stream()
                .filter(source -> qualifier().isEmpty() || source.name().equals(qualifier()))
                .toList();
    }

    private boolean resolves() {
        return sources().stream().anyMatch(source -> failed.columns().of(source).containsKey(column()))
                || (qualifier().isEmpty()
                        && select.items().stream()
                                .anyMatch(item -> item.aliased()
                                        && item.name().equals(column())
                                        && (from < item.from() || from >= item.to())));
    }
}
