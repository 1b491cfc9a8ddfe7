package io.clickhousex.sql;

/**
 * How many rows the engine may read for one statement.
 *
 * @param mayStopEarly whether the statement can read fewer rows than the engine estimates, as under a LIMIT
 */
public record ScanLimit(long rows, boolean mayStopEarly) {}
