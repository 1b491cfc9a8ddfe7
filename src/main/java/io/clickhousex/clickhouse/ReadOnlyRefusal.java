package io.clickhousex.clickhouse;

import io.clickhousex.core.UserException;

/** ClickHouse will not run this read under {@code readonly=1}, though the guard admits it. */
public final class ReadOnlyRefusal extends UserException {
    ReadOnlyRefusal() {
        super("ClickHouse refuses this under readonly=1, as it does the table functions format, zeros,"
                + " dictionary and loop. Use values, numbers or the table's own name.");
    }
}
