package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the table or the database that a caller means. */
public record SchemaLookup(GatewayCall call) {
    private static final String NEAREST = """
            SELECT name FROM system.databases ORDER BY editDistance(name, {database:String}), name LIMIT 5""";
    /** Any grant on a database shows it, and every login with a grant on all of them sees {@code system}. */
    private static final String SEES_SYSTEM = "SELECT name FROM system.databases WHERE name = 'system'";

    private static final int NO_MATCH = 5;

    /** Its name may come as in SQL or as it is. */
    public TableName table(String text, Optional<String> database) {
        List<CatalogRow> candidates = new Catalog(call).search().candidates(text, database.orElse(""));
        long least = candidates.isEmpty() ? NO_MATCH : candidates.get(0).number("doubt");
        List<TableName> best = candidates.stream()
                .filter(row -> row.number("doubt") == least)
                .map(CatalogRow::table)
                .toList();
        String names = best.stream().map(TableName::toString).collect(joining(", "));
        if (least == NO_MATCH) {
            throw new UserException("No table '" + CompactText.prose(text, 100) + "' is visible to this login"
                    + database.map(name -> " in " + SqlQuoting.name(name)).orElse("") + "."
                    + (best.isEmpty() ? " Try search." : " Nearest: " + names + "."));
        }
        if (best.size() > 1) {
            throw new UserException("Several tables have that name, among them " + names + ". Pass database too.");
        }
        return best.get(0);
    }

    /** The name, or the empty string for all but ClickHouse's own. A mistyped name must not look like an empty database. */
    String database(Optional<String> database) {
        database.ifPresent(name -> {
            List<String> nearest = CatalogRow.all(call, NEAREST, Map.of("database", name)).stream()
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

    void noteGrants(ReplyBuilder report) {
        if (CatalogRow.all(call, SEES_SYSTEM, Map.of()).isEmpty()) {
            report.note("The login has narrow grants, and sees only what they cover.");
        }
    }
}
