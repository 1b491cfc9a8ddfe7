package io.clickhousex.status;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The check of parts and partitions for a login that may not read {@code system.parts}. */
final class CrowdedTables {
    private static final int MAX_TABLES = 10;

    private CrowdedTables() {}

    static List<String> problems(GatewayCall visit) {
        List<CatalogRow> suspects = new Catalog(visit).listings().crowded(HealthCheck.TOO_MANY, MAX_TABLES);
        List<String> problems = new ArrayList<>();
        for (CatalogRow suspect : suspects) {
            TableName table = suspect.table();
            Map<String, Long> parts =
                    ActivePart.of(visit, table).stream().collect(groupingBy(ActivePart::partition, counting()));
            long most = parts.values().stream().max(Long::compare).orElse(0L);
            if (Math.max(most, parts.size()) > HealthCheck.TOO_MANY) {
                problems.add(HealthCheck.crowding(table, parts.size(), most));
            }
        }
        if (!suspects.isEmpty() && suspects.get(0).number("total") > MAX_TABLES) {
            problems.add("Not examined: " + (suspects.get(0).number("total") - MAX_TABLES) + " more with over "
                    + HealthCheck.TOO_MANY + " parts.");
        }
        return problems;
    }
}
