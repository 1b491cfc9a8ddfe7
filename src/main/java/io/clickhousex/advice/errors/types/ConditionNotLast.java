package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** An aggregate with the suffix If, whose condition is not its last argument. */
public final class ConditionNotLast implements ErrorKind {

    @Override
    public Optional<String> explain(FailedQuery failed) {
        if (!failed.error().text().contains("with If suffix")) {
            return Optional.empty();
        }
        SqlText sql = failed.sql();
        return Optional.of("The last argument of an aggregate with If must be its condition."
                + sql.indexes()
                        .filter(at -> sql.isCall(at)
                                && sql.at(at).endsWith("If")
                                && failed.functions().isAggregate(sql.at(at)))
                        .boxed()
                        .flatMap(call -> mend(sql, call).stream())
                        .findFirst()
                        .map(mend -> " " + mend)
                        .orElse(""));
    }

    private static Optional<Replacement> mend(SqlText sql, int call) {
        List<Integer> starts = sql.argumentStarts(call);
        int end = starts.get(starts.size() - 1);
        if (starts.size() < 3
                || !isCondition(sql, starts.get(0), starts.get(1) - 1)
                || isCondition(sql, starts.get(starts.size() - 2), end - 1)) {
            return Optional.empty();
        }
        boolean distinct = sql.tokens().is(call + 2, "DISTINCT");
        return Optional.of(new Replacement(
                sql.between(call, end),
                sql.at(call) + (distinct ? "(DISTINCT " : "(") + sql.between(starts.get(1), end - 1) + ", "
                        + sql.between(starts.get(0) + (distinct ? 1 : 0), starts.get(1) - 1) + ")"));
    }

    private static boolean isCondition(SqlText sql, int from, int to) {
        return IntStream.iterate(from, at -> at < to, sql.tokens()::after)
                .anyMatch(
                        at -> sql.at(at)
                                .matches(
                                        "(?i)[=<>]|I?LIKE|IN|IS|BETWEEN|NOT|has(Any|All)?|match|(not)?empty|is(Not)?Null|(starts|ends)With"));
    }
}
