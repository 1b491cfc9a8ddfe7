package io.clickhousex.results.export;

import io.clickhousex.clickhouse.rows.ReadOutcome;
import java.util.List;
import java.util.Optional;

/**
 * A finished export.
 *
 * @param outcome absent for Parquet, whose columns the gateway does not see
 */
public record FinishedExport(
        long rows, long bytes, Optional<String> totals, List<String> notes, Optional<ReadOutcome> outcome) {}
