package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A table with the queries that ran on it, as the advisers see it.
 *
 * @param unseen takes what could not be measured, and why
 * @param notes takes what else the reader must know
 */
record TableWorkload(
        ReviewedTable table,
        LoggedQueries log,
        List<QueryShape> shapes,
        ColumnSample sample,
        Set<String> unseen,
        Set<String> notes) {
    /** Fewer queries say too little of how a table is used. */
    static final int LEAST_QUERIES = 5;

    /** A change must leave a shape at most this share of its rows. */
    private static final double MOST_LEFT = 0.34;

    /** The rows that one run of a shape would read after a change. */
    record ShapeGain(QueryShape shape, double rowsAfter) {
        boolean matters() {
            return rowsAfter <= shape.rows() * MOST_LEFT;
        }
    }

    /** The costliest first. */
    List<QueryShape> needingHelp() {
        return log.selects() < LEAST_QUERIES
                ? List.of()
                : shapes.stream().filter(QueryShape::needsHelp).toList();
    }

    /** The share of the workload's reading that these save. */
    double worth(List<ShapeGain> gains) {
        return gains.stream()
                        .mapToDouble(gain -> gain.shape.allRows() * (1 - gain.rowsAfter / gain.shape.rows()))
                        .sum()
                / shapes.stream().mapToDouble(QueryShape::allRows).sum();
    }

    static String wording(List<ShapeGain> gains) {
        return gains.stream()
                .limit(3)
                .map(gain -> "#" + gain.shape.number() + " would read " + CompactText.rows(Math.round(gain.rowsAfter))
                        + " a run, not "
                        + CompactText.rows(Math.round(gain.shape.rows())).replaceFirst(" rows?", ""))
                .collect(joining("; "));
    }

    /** One measurement that fails leaves the others standing. */
    <T> Optional<T> measuring(GatewayCall call, String subject, Supplier<T> measurement) {
        call.requireTime();
        try {
            return Optional.of(measurement.get());
        } catch (UserException failure) {
            unseen.add(subject + ": " + cause(failure));
            return Optional.empty();
        }
    }

    static String cause(UserException failure) {
        return cause(failure, CompactText.cause(failure));
    }

    /** An error may quote a logged query, whose constants are not for the reader. */
    static String cause(UserException failure, String otherwise) {
        String message = String.valueOf(failure.getMessage());
        if (message.startsWith("Timed out")) {
            return "out of time";
        } else if (message.contains("max_scan_rows")) {
            return "over the scan budget";
        } else if (failure instanceof QueryFailure refused) {
            return switch (refused.code()) {
                case ErrorCodes.ACCESS_DENIED -> "no grant";
                case ErrorCodes.TOO_MANY_ROWS, ErrorCodes.TOO_MANY_ROWS_OR_BYTES -> "over the login's limit on rows";
                case ErrorCodes.UNKNOWN_TABLE, ErrorCodes.UNKNOWN_DATABASE, ErrorCodes.UNKNOWN_IDENTIFIER ->
                    "it names a table or column that is gone";
                default -> "ClickHouse gave error " + refused.code();
            };
        }
        return failure instanceof ConnectionFailure ? CompactText.cause(failure) : otherwise;
    }
}
