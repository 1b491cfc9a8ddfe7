package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code system.parts} says of a MergeTree table on this server. A login may lack the grant for it. */
public record StoredParts(GatewayCall call, TableName table) {
    private static final String OWN = "active AND database = {database:String} AND table = {table:String}";

    /** A compact part keeps all its columns in one file, and is rewritten whole. */
    private static final String BYTES = """
            SELECT count() AS parts, sum(size) AS bytes FROM (
                SELECT if(empty({columns:Array(String)}) OR any(part_type) = 'Compact', any(bytes_on_disk),
                    sumIf(column_bytes_on_disk, has({columns:Array(String)}, column))) AS size
                FROM system.parts_columns WHERE %s AND (empty({parts:Array(String)}) OR has({parts:Array(String)}, name))
                GROUP BY name)""".formatted(OWN);

    private static final String MASKED =
            "SELECT count() AS parts FROM system.parts WHERE has_lightweight_delete AND " + OWN;

    /** The size of these columns in these parts, where none stands for all. Empty if a part has been merged since. */
    public Optional<Long> bytes(List<String> parts, List<String> columns) {
        CatalogRow row = CatalogRow.all(
                        call,
                        BYTES,
                        Map.of("database", table.database(), "table", table.name(), "parts", parts, "columns", columns))
                .get(0);
        return row.number("parts") < parts.size() ? Optional.empty() : Optional.of(row.number("bytes"));
    }

    /** Whether the table's own count of rows includes some that a lightweight DELETE hides. */
    public boolean holdDeletedRows() {
        return CatalogRow.all(call, MASKED, table.parameters()).get(0).number("parts") > 0;
    }
}
