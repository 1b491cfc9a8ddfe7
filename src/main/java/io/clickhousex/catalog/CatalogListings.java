package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Map;

/** Lists from the catalogue, as they are now. An empty name of a database stands for all but ClickHouse's own. */
public record CatalogListings(GatewayCall call) {
    /** A condition on a column {@code database}. The parameter is empty for all. */
    static final String CHOSEN = """
            (database = {database:String}
             OR {database:String} = '' AND database NOT IN ('', 'system', 'information_schema', 'INFORMATION_SCHEMA'))""";

    private static final String DATABASES = """
            SELECT database, comment, tables, bytes, count() OVER () AS databases, sum(tables) OVER () AS all_tables
            FROM (SELECT name AS database, comment FROM system.databases WHERE %1$s) AS named
            LEFT JOIN (SELECT database, count() AS tables, sumIf(total_bytes, engine != 'Merge') AS bytes FROM system.tables
                       WHERE %1$s AND NOT startsWith(name, '.inner') GROUP BY database) AS sized USING database
            ORDER BY bytes DESC, tables DESC, database LIMIT 500""".formatted(CHOSEN);

    /** A view with a table of its own reports that table's size. */
    private static final String TABLES = """
            SELECT database, name AS table, engine, total_rows AS rows, total_bytes AS bytes, comment AS remark
            FROM system.tables WHERE %s AND NOT startsWith(name, '.inner')
            ORDER BY bytes DESC, database, name LIMIT 10000""".formatted(CHOSEN);

    private static final String COLUMNS = """
            SELECT name, type, default_kind, default_expression, comment, data_compressed_bytes AS bytes,
                compression_codec, count() OVER () AS total
            FROM system.columns
            WHERE database = {database:String} AND table = {table:String} ORDER BY position LIMIT 1000""";

    /** DDL escapes some characters of a name, so only names that are one word narrow the search. */
    private static final String LINKING = """
            SELECT database, name AS table, engine, engine_full, uuid, create_table_query, as_select,
                loading_dependencies_database, loading_dependencies_table
            FROM system.tables
            WHERE (match(engine, 'View$|^(Dictionary|Merge|Buffer|Distributed|Alias)$') OR notEmpty(loading_dependencies_table))
                AND database NOT IN ('', 'information_schema', 'INFORMATION_SCHEMA')
                AND (engine = 'Merge' OR position(as_select, 'merge(') > 0
                    OR arrayExists(one -> NOT match(one, '^[[:word:]]+$'), {names:Array(String)})
                    OR hasAny(extractAll(create_table_query, '[[:word:]]+'), {names:Array(String)}))
            ORDER BY database, name LIMIT {most:UInt32}""";

    private static final String MATCHING = """
            SELECT database, name AS table FROM system.tables
            WHERE if({pattern:Bool}, match(database, {database:String}), database = {database:String})
                AND match(name, {table:String}) ORDER BY database, name LIMIT 10000""";

    /** To list the tables of another kind of database would ask an outside server. */
    private static final String DEFINITIONS = """
            SELECT database, name AS table, engine, as_select, create_table_query, count() OVER () AS total FROM system.tables
            WHERE has({engines:Array(String)}, engine) AND %s AND database IN
                (SELECT name FROM system.databases WHERE engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory', 'Overlay'))
            ORDER BY engine, metadata_modification_time DESC, database, name LIMIT 2000""".formatted(CHOSEN);

    private static final String CROWDED = """
            SELECT database, name AS table, count() OVER () AS total FROM system.tables
            WHERE active_parts > {parts:UInt32} AND engine LIKE '%MergeTree' ORDER BY active_parts DESC LIMIT {most:UInt32}""";

    private static final String LIKE = """
            FROM system.tables
            WHERE database = {database:String} AND name LIKE {like:String} AND name NOT LIKE {not_like:String}
            """;

    private static final String COUNTS = "SELECT count(), countIf(name > {after:String}) " + LIKE;

    /** One row a table, so that a login with a cap on rows still gets every column. */
    private static final String PAGE = """
            WITH page AS (SELECT name %s AND name > {after:String} ORDER BY name LIMIT {size:UInt32})
            SELECT database, name, engine, create_table_query, dependencies_database, dependencies_table, engine_full,
                   sorting_key, primary_key, total_rows, total_bytes, total_bytes_uncompressed, parts, active_parts,
                   total_marks, comment,
                   CAST(details, 'Array(Tuple(database String, table String, name String, column_type String,
                                  default_kind String, default_expression String, comment String))') AS columns
            FROM (SELECT database, name, engine, create_table_query, dependencies_database, dependencies_table,
                         engine_full, sorting_key, primary_key, total_rows, total_bytes, total_bytes_uncompressed,
                         parts, active_parts, total_marks, comment
                  FROM system.tables WHERE database = {database:String} AND name IN page) AS tables
            LEFT JOIN (SELECT table AS owner,
                              arraySort((detail, place) -> place,
                                        groupArray((database, table, name, type, default_kind, default_expression, comment)),
                                        groupArray(position)) AS details
                       FROM system.columns
                       WHERE {detailed:Bool} AND database = {database:String} AND table IN page
                       GROUP BY table) AS described ON owner = name
            ORDER BY name""".formatted(LIKE);

    private static final String SIZES = """
            SELECT database, name AS table, total_rows, sorting_key, partition_key FROM system.tables
            WHERE has({databases:Array(String)}, database) AND (empty({names:Array(String)}) OR has({names:Array(String)}, name))""";

    private static final String VIEWS = """
            SELECT database, name AS table, comment, as_select FROM system.tables
            WHERE engine = 'View' AND position(as_select, '{') > 0
              AND (match(database || '.' || name, {pattern:String}) OR database = currentDatabase() AND match(name, {pattern:String}))
              AND lower(database) NOT IN ('system', 'information_schema')
            ORDER BY database, name LIMIT 2000""";

    private static final String NAMES = """
            SELECT database, table, columns
            FROM (SELECT database, name AS table FROM system.tables) AS named
            LEFT JOIN (SELECT database, table, groupArray(name) AS columns FROM system.columns GROUP BY database, table) AS listed
            USING (database, table)""";

    /** The views that may have parameters, and whose name matches the regular expression. */
    public List<CatalogRow> views(String pattern) {
        return CatalogRow.all(call, VIEWS, Map.of("pattern", pattern));
    }

    /** Every table with the names of its columns. */
    public List<CatalogRow> names() {
        return CatalogRow.all(call, NAMES, Map.of());
    }

    /** Those of the tables with these engines, by engine and then the newest first, each with their {@code total}. */
    public List<CatalogRow> definitions(String... engines) {
        return CatalogRow.all(call, DEFINITIONS, Map.of("database", "", "engines", List.of(engines)));
    }

    public List<CatalogRow> databases(String database) {
        return CatalogRow.all(call, DATABASES, Map.of("database", database));
    }

    public boolean isReplicated(String database) {
        return !CatalogRow.all(
                        call,
                        "SELECT name FROM system.databases WHERE name = {database:String} AND engine = 'Replicated'",
                        Map.of("database", database))
                .isEmpty();
    }

    public List<CatalogRow> tables(String database) {
        return CatalogRow.all(call, TABLES, Map.of("database", database));
    }

    public List<CatalogRow> columns(TableName table) {
        return CatalogRow.all(call, COLUMNS, table.parameters());
    }

    /** The views, dictionaries and forwarding tables whose definitions may name one of these tables, or are theirs. */
    public List<TableInfo> linking(List<String> names, int most) {
        return CatalogRow.all(call, LINKING, Map.of("names", names, "most", most)).stream()
                .map(TableInfo::new)
                .toList();
    }

    /** The tables whose names match a pattern, in a database that may be a pattern too. */
    public List<TableName> matching(String database, boolean isPattern, String names) {
        return CatalogRow.all(call, MATCHING, Map.of("database", database, "pattern", isPattern, "table", names))
                .stream()
                .map(CatalogRow::table)
                .toList();
    }

    /** The tables with more active parts than this. */
    public List<CatalogRow> crowded(long parts, int most) {
        return CatalogRow.all(call, CROWDED, Map.of("parts", parts, "most", most));
    }

    /** The rows and keys of the tables with these names, or of all if none is named, in any of these databases. */
    public List<CatalogRow> sizes(List<String> databases, List<String> names) {
        return CatalogRow.all(call, SIZES, Map.of("databases", databases, "names", names));
    }

    /** A page of tables in the official server's columns. Takes database, like, not_like, after, size and detailed. */
    public ReadOutcome page(Map<String, ?> parameters, long maxRows, RowSink sink) {
        return call.read(Guard.internal(PAGE, parameters), maxRows, sink);
    }

    /** How many tables such pages hold in all, and how many of them come after this one. */
    public List<String> pageCounts(Map<String, ?> parameters) {
        return call.rows(Guard.internal(COUNTS, parameters)).get(0);
    }
}
