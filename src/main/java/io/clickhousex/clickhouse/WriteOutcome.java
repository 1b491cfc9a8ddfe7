package io.clickhousex.clickhouse;

import java.util.Optional;

/**
 * What the server reports of a write that it completed.
 *
 * @param returned its result, if it had one and that was asked for
 */
public record WriteOutcome(long rows, long bytes, String queryId, Optional<ReadOutcome> returned) {
    static WriteOutcome of(Transfer transfer, Optional<ReadOutcome> returned) {
        return new WriteOutcome(
                transfer.summary("written_rows"), transfer.summary("written_bytes"), transfer.id(), returned);
    }
}
