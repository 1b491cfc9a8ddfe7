package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.TableName;
import java.util.List;

/** An active part of a MergeTree table, with the usual number of rows in one of its granules. */
public record ActivePart(String name, long rows, long granules, long usualRows) {
    private static final String SELECT = """
            SELECT part_name, sum(rows_in_granule) AS rows, count() AS granules, medianExact(rows_in_granule) AS usual
            FROM mergeTreeIndex({database:String}, {table:String}) WHERE rows_in_granule > 0
            GROUP BY part_name ORDER BY part_name""";

    /** Unlike {@code system.parts}, this needs no grant beyond the table's own. */
    public static List<ActivePart> of(GatewayCall call, TableName table) {
        return CatalogRow.all(call, SELECT, table.parameters()).stream()
                .map(row -> new ActivePart(
                        row.text("part_name"), row.number("rows"), row.number("granules"), row.number("usual")))
                .toList();
    }

    public String partition() {
        return name.substring(0, name.indexOf('_'));
    }

    /** The offset of a granule's first row. Exact unless wide rows have made the granules uneven. */
    public long start(long granule) {
        boolean even = Math.abs(rows - granules * usualRows) < usualRows;
        return granule == granules ? rows : granule * (even ? usualRows : rows / granules);
    }
}
