package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which databases a listing covers: the one asked for, or all but ClickHouse's own. */
final class DatabaseFilter {

    private static final String NEAREST = """
            SELECT name FROM system.databases ORDER BY editDistance(name, {database:String}), name LIMIT 5""";

    /** Any grant on a database shows it, and every login with a grant on all of them sees {@code system}. */
    private static final String SEES_SYSTEM = "SELECT name FROM system.databases WHERE name = 'system'";

    private DatabaseFilter() {}

    /** The name, or the empty string for all. A mistyped name must not look like an empty database. */
    static String require(GatewayCall visit, Optional<String> database) {
        database.ifPresent(name -> {
            List<String> nearest = CatalogRow.all(visit, NEAREST, Map.of("database", name)).stream()
                    .map(row -> row.text("name"))
                    .toList();
            if (!nearest.contains(name)) {
                throw new UserException("No database " + SqlQuoting.name(name) + " is visible to this login."
                        + (nearest.isEmpty()
                                ? ""
                                : nearest.stream().map(SqlQuoting::name).collect(joining(", ", " Nearest: ", "."))));
            }
        });
        return database.orElse("");
    }

    static void noteGrants(GatewayCall visit, ReplyBuilder report) {
        if (CatalogRow.all(visit, SEES_SYSTEM, Map.of()).isEmpty()) {
            report.note("The login has narrow grants, and sees only what they cover.");
        }
    }
}
