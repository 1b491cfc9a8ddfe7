package io.clickhousex.clickhouse.transport;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.WriteStatement;
import java.util.Optional;

/** Says what a failed write may have left behind, so that nobody sends it twice unawares. */
record WriteFailures(QueryExchange exchange, boolean embedded) {
    UserException of(QueryFailure failure) {
        return switch (failure.code()) {
            case ErrorCodes.TIMEOUT_EXCEEDED, ErrorCodes.QUERY_WAS_CANCELLED, ErrorCodes.UNKNOWN_STATUS_OF_INSERT ->
                unknownOutcome(new UserException(QueryFailure.shortened(failure.serverText())));
            default ->
                leftovers(failure)
                        .map(rows -> new UserException(QueryFailure.shortened(failure.serverText()) + " " + rows
                                + " may have been written before this, and nothing is rolled back. Check the data before you send it again."
                                + " Query id: " + exchange.id() + "."))
                        .orElse(failure);
        };
    }

    /** The embedded engine keeps no query log. */
    UserException unknownOutcome(UserException cause) {
        String trace = embedded
                ? "look for query id " + exchange.id() + " in system.processes, then check the data,"
                : "check the data, or query id " + exchange.id() + " in system.query_log,";
        return new UnknownOutcome(cause, exchange.id(), trace);
    }

    /** The server counts a block when it arrives, not when it is stored, and counts none for an asynchronous insert. */
    private Optional<String> leftovers(QueryFailure failure) {
        long counted = Math.max(failure.writtenRows().orElse(0), exchange.summary("written_rows"));
        if (counted > 0) {
            return Optional.of("Up to " + counted + " rows");
        }
        boolean uncounted = failure.writtenRows().isEmpty()
                && exchange.header("X-ClickHouse-Summary").isEmpty();
        boolean inserts = exchange.request().statement() instanceof WriteStatement write && write.isInsert();
        return (uncounted && inserts) || failure.serverText().contains("while pushing to view")
                ? Optional.of("Rows")
                : Optional.empty();
    }
}
