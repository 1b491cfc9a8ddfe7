package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.transport.QueryExchange;
import io.clickhousex.sql.WriteStatement;
import java.util.List;
import java.util.Optional;

/**
 * What the server reports of a write that it completed.
 *
 * @param rowsRead with {@code bytesRead}, what it read, which includes the rows in its own text
 * @param returned its result, if it had one and that was asked for
 */
public record WriteOutcome(
        long rows, long bytes, long rowsRead, long bytesRead, String queryId, Optional<ReadOutcome> returned) {
    /** An asynchronous insert reports no rows before 26.2.7. */
    public List<String> notes(WriteStatement statement) {
        return rows == 0 && statement.hasInlineRows()
                ? List.of(
                        "The count is unknown: ClickHouse reports 0 for an asynchronous insert. It took the rows, so do not resend them.")
                : List.of();
    }

    static WriteOutcome of(QueryExchange exchange, Optional<ReadOutcome> returned) {
        return new WriteOutcome(
                exchange.summary("written_rows"),
                exchange.summary("written_bytes"),
                exchange.summary("read_rows"),
                exchange.summary("read_bytes"),
                exchange.id(),
                returned);
    }
}
