package io.clickhousex.advice.errors.dialect;

import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.JsonPaths;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.sql.lex.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The operators {@code ->}, {@code ->>}, {@code #>} and {@code #>>}, whose mend depends on the type of the column. */
public final class JsonOperator implements ErrorKind {

    private static final int MAX_MENDS = 3;

    @Override
    public Optional<String> explain(FailedQuery failed) {
        SqlText sql = failed.sql();
        ServerError error = failed.error();
        int fault = failed.syntaxFault();
        boolean caused = error.refused().equals("#")
                || error.cause().matches("(?is).*lambda.*")
                || (fault >= 0 && IntStream.rangeClosed(fault - 3, fault).anyMatch(at -> key(sql, at) > 0));
        List<String> mends = new ArrayList<>();
        int next = 0;
        for (int at = 0; caused && at < sql.tokens().size(); at++) {
            int end = sql.operandEnd(at);
            if (at >= next && end > 0 && key(sql, end) > 0 && !isLambda(sql, at, end)) {
                chain(failed, at, end).ifPresent(mend -> mends.add(mend.toString()));
                next = end;
                while (key(sql, next) > 0) {
                    next = key(sql, next) + 1;
                }
            }
        }
        return mends.stream()
                .distinct()
                .limit(MAX_MENDS)
                .reduce((some, more) -> some + " " + more)
                .map(all -> "ClickHouse has no JSON arrows. " + all);
    }

    private static boolean isLambda(SqlText sql, int from, int arrow) {
        return key(sql, arrow) == arrow + 2
                && sql.tokens().is(from - 1, '(')
                && sql.at(from - 2).matches("(array|map)[A-Z]\\w+");
    }

    /** The key after an arrow that starts here, or -1. */
    private static int key(SqlText sql, int arrow) {
        int key = sql.tokens().is(arrow + 2, '>') ? arrow + 3 : arrow + 2;
        return sql.at(arrow).matches("[-#]")
                        && sql.tokens().is(arrow + 1, '>')
                        && sql.at(key).matches("'.*|\\d{1,9}")
                ? key
                : -1;
    }

    private static Optional<Replacement> chain(FailedQuery failed, int from, int firstArrow) {
        SqlText sql = failed.sql();
        List<String> keys = new ArrayList<>();
        int end = firstArrow;
        boolean asText = false;
        for (int key = key(sql, end); key > 0; key = key(sql, end)) {
            Optional<List<String>> more = sql.tokens().kind(key) == TokenKind.STRING
                    ? JsonPaths.keys(sql.tokens().value(key))
                    : Optional.of(List.of(JsonPaths.position(sql.at(key))));
            if (more.isEmpty()) {
                return Optional.empty();
            }
            keys.addAll(more.get());
            asText = key == end + 3;
            end = key + 1;
        }
        String column = sql.between(from, firstArrow).replaceFirst("(?i) ?:: ?jsonb?$", "");
        String type = ColumnTypes.bare(failed.columns()
                .typeOf(from, sql.tokens().is(firstArrow - 2, ':') ? firstArrow - 3 : firstArrow));
        String old = sql.between(from, end);
        if (type.startsWith("Map")) {
            return Optional.of(new Replacement(old, column + "[" + String.join("][", keys) + "]"));
        }
        String json = type.startsWith("JSON") ? "toJSONString(" + column + ")" : column;
        return Optional.of(new Replacement(
                old,
                (asText ? "JSONExtractString(" : "JSONExtractRaw(") + json + ", " + String.join(", ", keys) + ")"));
    }
}
