package io.clickhousex.status;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.clickhousex.catalog.Part;
import io.clickhousex.catalog.Row;
import io.clickhousex.catalog.TableName;
import io.clickhousex.clickhouse.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The check of parts and partitions for a login that may not read {@code system.parts}. */
final class CrowdedTables {
    private static final int MAX_TABLES = 10;
    private static final String SUSPECTS = """
            SELECT database, name AS table, count() OVER () AS total FROM system.tables
            WHERE active_parts > %d AND engine LIKE '%%MergeTree' ORDER BY active_parts DESC LIMIT %d""".formatted(Check.TOO_MANY, MAX_TABLES);

    private CrowdedTables() {}

    static List<String> problems(Visit visit) {
        List<Row> suspects = Row.all(visit, SUSPECTS, Map.of());
        List<String> problems = new ArrayList<>();
        for (Row suspect : suspects) {
            TableName table = TableName.of(suspect);
            Map<String, Long> parts = Part.of(visit, table).stream().collect(groupingBy(Part::partition, counting()));
            long most = parts.values().stream().max(Long::compare).orElse(0L);
            if (Math.max(most, parts.size()) > Check.TOO_MANY) {
                problems.add(Check.crowding(table, parts.size(), most));
            }
        }
        if (!suspects.isEmpty() && suspects.get(0).number("total") > MAX_TABLES) {
            problems.add("Not examined: " + (suspects.get(0).number("total") - MAX_TABLES) + " more with over "
                    + Check.TOO_MANY + " parts.");
        }
        return problems;
    }
}
