package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;

/** Finds the table that a caller means, whether its name comes as in SQL or as it is. */
final class TableLookup {

    private static final int NO_MATCH = 5;

    private TableLookup() {}

    static TableName find(GatewayCall visit, String text, Optional<String> database) {
        List<CatalogRow> candidates = new Catalog(visit).search().candidates(text, database.orElse(""));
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
}
