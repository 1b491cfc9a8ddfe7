package io.clickhousex.status;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.OwnQueries;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;

/** What the query log says of the last hours. A shape has no literals and an error only its name, so neither shows anybody's data. */
final class LogSummary {
    private static final String ENTRIES =
            " arraySort(groupUniqArray(user)) AS users, normalizeQuery(any(query)) AS shape FROM %s WHERE "
                    + PipelineChecks.IN_WINDOW + " AND type != 'QueryStart' AND is_initial_query AND NOT "
                    + OwnQueries.MADE_BY_US;

    static final String COSTLIEST =
            "SELECT count() AS runs, countIf(exception_code != 0) AS failed, sum(query_duration_ms) AS millis,"
                    + " sum(read_rows) AS rows, max(memory_usage) AS memory," + ENTRIES
                    + " AND arrayExists(name -> name NOT IN ('system', '_table_function'), databases)"
                    + " GROUP BY normalized_query_hash ORDER BY millis DESC LIMIT 5";

    static final String ERRORS =
            "SELECT errorCodeToName(exception_code) AS error, count() AS runs, now() - max(event_time) AS age,"
                    + ENTRIES + " AND exception_code != 0 GROUP BY exception_code ORDER BY runs DESC, age LIMIT 3";

    private static final int MAX_USERS = 3;

    private LogSummary() {}

    static String costly(CatalogRow row) {
        return row.number("millis") + " ms in " + CompactText.count(row.number("runs"), "run")
                + (row.number("failed") > 0 ? " (" + row.number("failed") + " failed)" : "") + " by " + users(row)
                + ", read " + CompactText.rows(row.number("rows")) + ", peak " + CompactText.bytes(row.number("memory"))
                + ": " + CompactText.prose(row.text("shape"), 160);
    }

    static String error(CatalogRow row) {
        return row.text("error") + ", " + CompactText.count(row.number("runs"), "time") + " for " + users(row)
                + ", the last " + CompactText.seconds(row.number("age")) + " ago, as in: "
                + CompactText.prose(row.text("shape"), 80);
    }

    private static String users(CatalogRow row) {
        List<String> users = row.texts("users");
        return users.stream()
                        .limit(MAX_USERS)
                        .map(user -> user.isEmpty() ? "the server" : CompactText.prose(SqlQuoting.name(user), 40))
                        .collect(joining(", "))
                + (users.size() > MAX_USERS ? " and " + (users.size() - MAX_USERS) + " more" : "");
    }
}
