package io.clickhousex.advice.errors.failed;

import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.catalog.Catalog;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A query and its error. Nothing is asked of the server until a kind of error needs it. */
public final class FailedQuery {
    private static final Pattern POSITION = Pattern.compile("^Syntax error[^:]*: failed at position (\\d{1,9})");
    private static final int ECHO_CHARS = 30;

    private final ServerError error;
    private final SqlText sql;
    private final Catalog catalog;
    private final ColumnTypes columns;
    private final ServerFunctions functions;

    public FailedQuery(ServerError error, SqlText sql, Map<String, String> parameters, Catalog catalog) {
        this.error = error;
        this.sql = sql;
        this.catalog = catalog;
        this.columns = new ColumnTypes(catalog, sql, parameters);
        this.functions = new ServerFunctions(catalog.call());
    }

    public ServerError error() {
        return error;
    }

    public SqlText sql() {
        return sql;
    }

    public Catalog catalog() {
        return catalog;
    }

    public ColumnTypes columns() {
        return columns;
    }

    public ServerFunctions functions() {
        return functions;
    }

    /**
     * The token at which the parser gave up, or -1. The position alone does not tell, as it counts bytes and any
     * EXPLAIN that was put in front, so the text that the server quotes must fit too.
     */
    public int syntaxFault() {
        int position = error.find(POSITION).map(Integer::parseInt).orElse(0);
        if (position > 0 && error.text().contains("(end of query)")) {
            return sql.tokens().size();
        }
        String text = sql.text();
        return sql.indexes()
                .filter(at -> {
                    int start = sql.tokens().start(at);
                    return start < position
                            && error.text()
                                    .contains("): "
                                            + text.substring(start, Math.min(text.length(), start + ECHO_CHARS))
                                                    .strip());
                })
                .max()
                .orElse(-1);
    }

    /** Where the query calls the function that failed, under any of its names. */
    public IntStream failedCalls() {
        String function = SqlText.plain(error.function());
        return sql.indexes()
                .filter(sql::isCall)
                .filter(at -> function.matches("(to)?" + Pattern.quote(SqlText.plain(sql.at(at))))
                        || SqlText.plain(functions.ownName(sql.at(at))).equals(function));
    }
}
