package io.clickhousex.clickhouse.rows;

import java.util.List;

/**
 * How a read in Parquet ended.
 *
 * @param truncated whether the login's own limit may have cut it
 * @param totalsDropped whether it had a {@code WITH TOTALS} row, which that format leaves out
 */
public record ParquetOutcome(long rows, boolean truncated, boolean totalsDropped, List<String> notes) {}
