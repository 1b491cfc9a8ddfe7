package io.clickhousex.advice.errors.clauses;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SelectBlock;
import io.clickhousex.advice.errors.text.SelectBlock.ListItem;
import io.clickhousex.advice.errors.text.SqlText;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** An alias with the name of a column, which ClickHouse then reads everywhere in that SELECT. */
public final class AliasHidesColumn implements ErrorKind {

    private static final int CYCLIC_ALIASES = 174;

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.is(
                ServerError.ILLEGAL_AGGREGATION,
                CYCLIC_ALIASES,
                ServerError.ILLEGAL_TYPE_OF_ARGUMENT,
                ServerError.NO_COMMON_TYPE)) {
            return Optional.empty();
        }
        return SelectBlock.all(failed.sql())
                .flatMap(select -> select.items().stream()
                        .filter(item -> item.aliased()
                                && isBlamed(failed, select, item)
                                && (readsOwnName(failed.sql(), item)
                                        || failed.columns().offers(select, item.name()))))
                .findFirst()
                .map(item -> message(failed.sql(), item));
    }

    /** That proves the column, even where the source's columns cannot be learned. */
    private static boolean readsOwnName(SqlText sql, ListItem item) {
        return IntStream.range(item.from(), item.to())
                        .noneMatch(at -> sql.tokens().is(at, "SELECT"))
                && IntStream.range(item.from(), item.to())
                        .anyMatch(at -> sql.isName(at)
                                && !sql.isCall(at)
                                && !sql.tokens().is(at + 1, '.')
                                && sql.tokens().value(at).equals(item.name()));
    }

    private static boolean isBlamed(FailedQuery failed, SelectBlock select, ListItem item) {
        SqlText sql = failed.sql();
        ServerError error = failed.error();
        if (error.is(ServerError.ILLEGAL_AGGREGATION)) {
            return IntStream.range(item.from(), item.to())
                            .anyMatch(at -> sql.isCall(at) && sql.at(at).equalsIgnoreCase(error.function()))
                    && IntStream.range(select.start(), select.end())
                            .anyMatch(at -> (at < item.from() || at > item.to() + 1)
                                    && sql.isName(at)
                                    && sql.tokens().value(at).equals(item.name())
                                    && !sql.tokens().is(at - 1, '.')
                                    && !sql.isCall(at)
                                    && needsRows(failed, select, at));
        }
        // For a type, the alias must be what the failed function was given.
        return error.is(CYCLIC_ALIASES)
                || failed.failedCalls()
                        .anyMatch(call -> call > select.start()
                                && call < select.end()
                                && (call < item.from() || call >= item.to())
                                && sql.tokens().items(call + 1).stream()
                                        .anyMatch(at -> sql.tokens().value(at).equals(item.name())));
    }

    /** Whether only a column makes sense here: before the grouping, or inside an aggregate. */
    private static boolean needsRows(FailedQuery failed, SelectBlock select, int at) {
        SqlText sql = failed.sql();
        return SelectBlock.around(sql, at)
                        .filter(inner -> inner.start() == select.start())
                        .isPresent()
                && (select.clauseAt(at).matches("FROM|(PRE)?WHERE|GROUP")
                        || IntStream.iterate(sql.enclosing(at), open -> open > select.start(), sql::enclosing)
                                .map(open -> sql.tokens().is(open - 1, ')')
                                        ? sql.tokens().partner(open - 1)
                                        : open)
                                .anyMatch(open -> failed.functions().isAggregate(sql.at(open - 1))
                                        && !sql.tokens().is(sql.operandEnd(open - 1), "OVER")));
    }

    private static String message(SqlText sql, ListItem item) {
        String name = NoteText.identifier(item.name());
        String renamed = NoteText.identifier(
                (sql.isCall(item.from()) ? sql.at(item.from()).toLowerCase(Locale.ROOT) : "new") + "_" + item.name());
        int end = item.to() + (sql.tokens().is(item.to(), "AS") ? 2 : 1);
        int from = sql.between(item.from(), end).length() > 80 ? item.to() : item.from();
        return "The alias " + name + " hides the column " + name + " everywhere in its SELECT. "
                + new Replacement(
                        sql.between(from, end),
                        (sql.between(from, item.to()) + " AS " + renamed).strip(),
                        "Use the new name wherever the result is meant.");
    }
}
