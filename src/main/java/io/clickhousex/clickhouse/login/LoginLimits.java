package io.clickhousex.clickhouse.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.QueryExchange;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.Statement;
import io.clickhousex.sql.rules.QuerySizeRule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hc.core5.net.PercentCodec;

/** The login's own limits. Those that cut a result without an error are caught here, so that it is marked or fails. */
public final class LoginLimits {
    /** Room in the URL for the settings. */
    private static final int OTHER_URL_BYTES = 2_000;

    private final UnaryOperator<String> values;
    private final Map<String, Double> numbers = new ConcurrentHashMap<>();
    private final List<SilentLimit> silent;

    /** Takes the value in force of each setting, or the empty string for ClickHouse's default. */
    LoginLimits(UnaryOperator<String> values) {
        this.values = values;
        silent = SilentLimit.ALL.stream()
                .filter(limit -> number(limit.name()) > 0)
                .filter(limit -> !List.of("", "throw").contains(values.apply(limit.mode())))
                .toList();
    }

    /** A result with this many rows may have been cut by the server. */
    public long maxRows() {
        long resultRows = silent.contains(SilentLimit.RESULT_ROWS) ? orDefault("max_result_rows", 0) : Long.MAX_VALUE;
        return Math.min(resultRows, orDefault("limit", Long.MAX_VALUE));
    }

    /** The server would end the query with a partial result, so we end it first, with an error. */
    Deadline tighten(Deadline deadline) {
        return silent.contains(SilentLimit.TIME)
                ? deadline.atMost(
                        Duration.ofMillis((long) (number(SilentLimit.TIME.name()) * 1000)),
                        "the login's max_execution_time")
                : deadline;
    }

    boolean needSummary() {
        return silent.stream().anyMatch(limit -> !limit.summaryKey().isEmpty());
    }

    public void requireWhole(QueryExchange exchange) {
        for (SilentLimit limit : silent) {
            if (!limit.summaryKey().isEmpty() && exchange.summary(limit.summaryKey()) >= number(limit.name())) {
                throw new UserException("The query reached the login's " + describe(limit.name())
                        + ", so its result would be partial. Narrow the query.");
            }
        }
    }

    /** For the limits that leave no trace. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (SilentLimit limit : silent) {
            if (limit.summaryKey().isEmpty()
                    && !limit.equals(SilentLimit.RESULT_ROWS)
                    && !limit.equals(SilentLimit.TIME)) {
                notes.add("The result is partial if the query passed the login's " + describe(limit.name()) + ".");
            }
        }
        return notes;
    }

    public long maxQueryBytes() {
        return orDefault("max_query_size", 256 << 10);
    }

    /** The server's own errors for these are a syntax error and a bare HTTP 400. */
    public void requireFits(Statement statement) {
        long maxText = maxQueryBytes();
        if (statement instanceof ReadStatement && statement.text().getBytes(UTF_8).length > maxText) {
            throw QuerySizeRule.exceeded(maxText);
        }
        long maxValue = orDefault("http_max_field_value_size", 128 << 10);
        if (!statement.inputs().isEmpty() && statement.text().getBytes(UTF_8).length > maxValue) {
            throw new UserException(
                    "A statement with an input or a workbook is limited to ClickHouse's http_max_field_value_size of "
                            + maxValue + " bytes. Shorten it.");
        }
        long maxUrl = orDefault("http_max_uri_size", 1 << 20);
        long url = OTHER_URL_BYTES;
        for (Map.Entry<String, String> parameter : statement.parameters().entrySet()) {
            // The server measures a value before it decodes it.
            int length = PercentCodec.encode(parameter.getValue(), UTF_8).length();
            if (length > maxValue) {
                throw tooLarge("Parameter '" + parameter.getKey() + "' is", "http_max_field_value_size", maxValue);
            }
            url += "&param_=".length() + parameter.getKey().length() + length;
        }
        if (url > maxUrl) {
            throw tooLarge("The parameters are", "http_max_uri_size", maxUrl);
        }
    }

    private static UserException tooLarge(String subject, String setting, long bytes) {
        return new UserException(subject + " over ClickHouse's " + setting + " of " + bytes
                + " bytes, once URL-encoded. Send less in each call.");
    }

    private String describe(String name) {
        return name + "=" + values.apply(name);
    }

    private long orDefault(String name, long fallback) {
        return number(name) > 0 ? (long) number(name) : fallback;
    }

    private double number(String name) {
        return numbers.computeIfAbsent(name, key -> NumberUtils.toDouble(values.apply(key)));
    }
}
