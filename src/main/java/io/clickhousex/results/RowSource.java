package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.sql.ReadStatement;

/** A read that is admitted and within its budget, for a writer to run once. */
public interface RowSource {
    ReadStatement statement();

    /** Streams at most {@code maxRows} rows to the sink. */
    ReadOutcome read(long maxRows, RowSink sink);
}
