package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.QualifiedName;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the table that a caller means, whether its name comes as in SQL or as it is. */
final class TableLookup {
    /** The lower the doubt, the better. A bare name is looked for in the default database before the others. */
    private static final String CANDIDATES = """
            WITH if({database:String} = '', currentDatabase(), {database:String}) AS usual,
                name = {text:String} OR {qualifier:String} = '' AND name = {table:String} AS named,
                database = {qualifier:String} OR lower(database) NOT IN ('system', 'information_schema') AS ordinary,
                editDistance(lower(name), lower({table:String})) AS distance
            SELECT database, name AS table, multiIf(
                named AND database = {database:String}, 0,
                database = {qualifier:String} AND name = {table:String}, 1,
                database || '.' || name = {text:String}, 2,
                named AND database = usual, 3,
                named AND {database:String} = '' AND ordinary, 4,
                5) AS doubt
            FROM system.tables WHERE database != ''
                AND (doubt < 5 OR ordinary AND (distance <= length(name) / 2 OR position(name, {table:String}) > 0))
            ORDER BY doubt, distance, database != {qualifier:String}, database, name
            LIMIT 5""";

    private static final int NO_MATCH = 5;

    private TableLookup() {}

    static QualifiedName find(GatewayCall visit, String text, Optional<String> database) {
        QualifiedName written = QualifiedName.parse(text).orElse(new QualifiedName("", text));
        List<CatalogRow> candidates = CatalogRow.all(
                visit,
                CANDIDATES,
                Map.of(
                        "text",
                        text,
                        "qualifier",
                        written.database(),
                        "table",
                        written.table(),
                        "database",
                        database.orElse("")));
        long least = candidates.isEmpty() ? NO_MATCH : candidates.get(0).number("doubt");
        List<QualifiedName> best = candidates.stream()
                .filter(row -> row.number("doubt") == least)
                .map(QualifiedName::of)
                .toList();
        String names = best.stream().map(QualifiedName::toString).collect(joining(", "));
        if (least == NO_MATCH) {
            throw new UserException("No table '" + CompactText.prose(text, 100) + "' is visible to this login"
                    + database.map(name -> " in " + QualifiedName.quoted(name)).orElse("") + "."
                    + (best.isEmpty() ? " Try search." : " Nearest: " + names + "."));
        }
        if (best.size() > 1) {
            throw new UserException("Several tables have that name, among them " + names + ". Pass database too.");
        }
        return best.get(0);
    }
}
