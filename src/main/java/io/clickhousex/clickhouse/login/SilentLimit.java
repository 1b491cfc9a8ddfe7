package io.clickhousex.clickhouse.login;

import java.util.List;

/**
 * A limit that drops data without an error when its mode is not {@code throw}.
 *
 * @param summaryKey the figure in the response's summary that shows whether it was reached, or empty
 */
public record SilentLimit(String name, String mode, String summaryKey) {
    public static final SilentLimit RESULT_ROWS = new SilentLimit("max_result_rows", "result_overflow_mode", "");
    static final SilentLimit TIME = new SilentLimit("max_execution_time", "timeout_overflow_mode", "");

    static final List<SilentLimit> ALL = List.of(
            RESULT_ROWS,
            TIME,
            new SilentLimit("max_result_bytes", "result_overflow_mode", "result_bytes"),
            new SilentLimit("max_rows_to_read", "read_overflow_mode", "read_rows"),
            new SilentLimit("max_bytes_to_read", "read_overflow_mode", "read_bytes"),
            new SilentLimit("max_rows_to_read_leaf", "read_overflow_mode_leaf", "read_rows"),
            new SilentLimit("max_bytes_to_read_leaf", "read_overflow_mode_leaf", "read_bytes"),
            new SilentLimit("max_execution_time_leaf", "timeout_overflow_mode_leaf", ""),
            new SilentLimit("max_rows_to_group_by", "group_by_overflow_mode", ""),
            new SilentLimit("max_rows_to_sort", "sort_overflow_mode", ""),
            new SilentLimit("max_bytes_to_sort", "sort_overflow_mode", ""),
            new SilentLimit("max_rows_in_distinct", "distinct_overflow_mode", ""),
            new SilentLimit("max_bytes_in_distinct", "distinct_overflow_mode", ""),
            new SilentLimit("max_rows_in_set", "set_overflow_mode", ""),
            new SilentLimit("max_bytes_in_set", "set_overflow_mode", ""),
            new SilentLimit("max_rows_in_join", "join_overflow_mode", ""),
            new SilentLimit("max_bytes_in_join", "join_overflow_mode", ""),
            new SilentLimit("max_rows_to_transfer", "transfer_overflow_mode", ""),
            new SilentLimit("max_bytes_to_transfer", "transfer_overflow_mode", ""));
}
