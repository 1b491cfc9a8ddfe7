package io.clickhousex.clickhouse.login;

import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryExchange;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.QueryRequest;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.ScanLimit;
import io.clickhousex.sql.settings.SettingAmounts;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Has the engine hold a statement to its scan limit, where the login may ask for that.
 *
 * <p>In {@code throw} mode the engine refuses on its own estimate, which ignores LIMIT. A statement that may stop early
 * is therefore sent in {@code break} mode, which counts the rows really read, and its partial result is refused here.
 * That count is kept by each shard for itself: a limit on the total would abandon the others in the middle of a read,
 * which can abort an embedded node.
 */
public record ScanEnforcement(Map<String, String> settings) {
    private static final String ROWS = "max_rows_to_read";
    private static final String MODE = "read_overflow_mode";
    private static final String SHARD_ROWS = "max_rows_to_read_leaf";
    private static final String SHARD_MODE = "read_overflow_mode_leaf";
    private static final ScanEnforcement NONE = new ScanEnforcement(Map.of());

    /** Rows are read in blocks of 65,409, so even LIMIT 1 may read this many. */
    private static final long LEAST_COUNTED_ROWS = 100_000;

    public static ScanEnforcement of(ReadStatement statement, SettingsPlan plan) {
        return statement.scanLimit().map(limit -> of(limit, plan.of(statement))).orElse(NONE);
    }

    private static ScanEnforcement of(ScanLimit limit, SettingsPlan plan) {
        boolean counted = limit.mayStopEarly();
        long rows = counted ? Math.max(limit.rows(), LEAST_COUNTED_ROWS) + 1 : limit.rows();
        String mode = counted ? "break" : "throw";
        long own = (long) SettingAmounts.parse(plan.value(ROWS)).orElse(0);
        LoginSettings login = plan.login();
        boolean allowed = login.mayChange(ROWS)
                && (long) login.allowed(ROWS, (double) rows) == rows
                && (login.mayChange(MODE) || plan.value(MODE).equals(mode))
                // The query cache refuses break mode.
                && (!counted || login.mayChange("use_query_cache") || login.number("use_query_cache") == 0);
        if (!allowed || (own > 0 && own <= rows)) {
            return NONE;
        }
        String most = Long.toString(rows);
        if (!counted) {
            return new ScanEnforcement(Map.of(ROWS, most, MODE, mode));
        }
        // Only a response that waits for the query's end counts every row in its summary. Unless the mode of the total
        // is break too, a shard's limit goes by the estimate.
        return new ScanEnforcement(
                mayLimitEachShard(plan, rows)
                        ? Map.of(SHARD_ROWS, most, SHARD_MODE, mode, MODE, mode, QueryRequest.WAIT_FOR_END, "1")
                        : Map.of(ROWS, most, MODE, mode, QueryRequest.WAIT_FOR_END, "1"));
    }

    /** The login's own limits on a shard must stay errors. */
    private static boolean mayLimitEachShard(SettingsPlan plan, long rows) {
        LoginSettings login = plan.login();
        return login.mayChange(SHARD_ROWS)
                && login.mayChange(SHARD_MODE)
                && (long) login.allowed(SHARD_ROWS, (double) rows) == rows
                && plan.value(SHARD_ROWS).matches("0?")
                && plan.value("max_bytes_to_read_leaf").matches("0?");
    }

    public void requireWhole(QueryExchange exchange) {
        if ("break".equals(settings.get(MODE))
                && exchange.summary("read_rows")
                        >= NumberUtils.toLong(settings.getOrDefault(SHARD_ROWS, settings.get(ROWS)))) {
            throw overBudget();
        }
    }

    public UserException explain(QueryFailure failure) {
        boolean ours = settings.containsKey(ROWS)
                && failure.code() == ErrorCodes.TOO_MANY_ROWS
                && !failure.serverText().contains("leaf")
                && (failure.serverText().contains(ROWS) || failure.serverText().contains("to read"));
        return ours ? overBudget() : failure;
    }

    private static UserException overBudget() {
        return new UserException(
                "ClickHouse stopped the query: it reads more rows than the profile's max_scan_rows. Narrow it; analyze_query shows how.");
    }
}
