package io.clickhousex.clickhouse.rows;

import java.util.List;

/**
 * How a read ended.
 *
 * @param rows how many the sink kept
 * @param truncated whether rows are missing
 * @param timeZone the zone of times whose type names none
 * @param rowsRead how many the server had read when it began to answer
 */
public record ReadOutcome(
        List<ResultColumn> columns, long rows, boolean truncated, String timeZone, List<String> notes, long rowsRead) {}
