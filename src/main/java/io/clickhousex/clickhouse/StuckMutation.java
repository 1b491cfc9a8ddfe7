package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Words the error of a mutation that failed, which the server goes on retrying until it is killed. */
final class StuckMutation {
    private static final Pattern FAILED = Pattern.compile(
            "(?s)during execution of mutations? '([^']{1,2000})'.*? reason: '(?:Code: \\d+\\. DB::\\w*Exception: )?(.*?)(?: \\(version |'\\. This error|\\z)");
    private static final Duration LOOKUP_TIME = Duration.ofSeconds(2);
    private static final int MAX_CAUSE_CHARS = 400;

    /** The first that fails blocks the rest. Ids repeat from table to table, so the failing part tells them apart. */
    private static final String OWNER = """
            SELECT database, table, mutation_id FROM system.mutations
            WHERE NOT is_done AND latest_failed_part != '' AND has({ids:Array(String)}, mutation_id)
              AND position({error:String}, latest_failed_part) > 0 AND position({sql:String}, table) > 0
            ORDER BY length(table) DESC, position({sql:String}, database) = 0, database != currentDatabase(), create_time
            LIMIT 1""";

    private StuckMutation() {}

    static UserException explain(QueryFailure failure, WriteStatement statement, GatewayCall call) {
        Matcher failed = FAILED.matcher(failure.serverText());
        if (!failed.find()) {
            return failure;
        }
        String cause = StringUtils.abbreviate(failed.group(2).split(": while executing", 2)[0], MAX_CAUSE_CHARS);
        List<String> ids = List.of(failed.group(1).split(", ", -1));
        String error = failed.group().split(" reason: ", 2)[0];
        String kill = owner(call, Map.of("ids", ids, "error", error, "sql", StringUtils.left(statement.text(), 2_000)))
                .map(row -> "KILL MUTATION WHERE database = " + SqlQuoting.literal(row.get(0)) + " AND table = "
                        + SqlQuoting.literal(row.get(1)) + " AND mutation_id = " + SqlQuoting.literal(row.get(2)))
                .orElse("KILL MUTATION WHERE database = '…' AND table = '…' AND mutation_id = "
                        + SqlQuoting.literal(ids.get(0)));
        return new UserException(
                "A mutation failed: " + cause + ". It stays pending, may have changed some parts, and blocks"
                        + " later mutations of the table. End it with: " + kill);
    }

    private static Optional<List<String>> owner(GatewayCall call, Map<String, ?> parameters) {
        try (GatewayCall lookup = call.within(LOOKUP_TIME)) {
            return lookup.rows(Guard.internal(OWNER, parameters)).stream().findFirst();
        } catch (UserException refusedOrLate) {
            return Optional.empty();
        }
    }
}
