package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Finds tables and columns by inexact names. The server ranks them, so a reply is short whatever the catalogue. */
public record CatalogSearch(GatewayCall call) {
    private static final int MAX_TABLES = 20;
    private static final String HOME = "if({database:String} = '', currentDatabase(), {database:String})";

    /**
     * More words matched comes first, and a word may match a column's table. Then a whole name beats a part of one, which
     * beats a comment. Size counts too, so that a comment in a large table beats a name in a tiny one. The old
     * analyzer sorts beside a window only by columns that are selected.
     */
    private static final String MATCHES =
            """
            SELECT database, table, column, type, comment, rows, matched, score, count() OVER () AS total FROM (
                WITH {words:Array(String)} AS words, lowerUTF8(if(column = '', table, column)) AS own
                SELECT database, table, column, type, comment, rows,
                       arraySum(w -> multiIf(own = w OR own = w || 's', 5, position(own, w) > 0, 3, position(lowerUTF8(comment), w) > 0, 2, 0), words) AS fit,
                       arrayCount(w -> position(lowerUTF8(concat(database, ' ', table, ' ', column, ' ', comment)), w) > 0, words) AS matched,
                       fit + (column = '') + log10(1 + ifNull(rows, 1000)) / 2 AS score
                FROM (SELECT database, table, name AS column, type, comment FROM system.columns WHERE %1$s
                      UNION ALL SELECT database, name AS table, '', engine, comment FROM system.tables WHERE %1$s) AS named
                JOIN (SELECT database, name AS table, total_rows AS rows FROM system.tables WHERE %1$s) AS sized USING (database, table)
                WHERE fit > 0 AND NOT startsWith(table, '.inner'))
            ORDER BY matched DESC, score DESC, database, table, column
            LIMIT 5000""".formatted(CatalogListings.CHOSEN + " AND ({table:String} = '' OR table = {table:String})");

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

    /**
     * Of a row's name and comment. Lower is nearer: the same letters, a slip, a part of the name, a word of the comment.
     * 9 is no match. It is text to paste, because the old analyzer has no named lambdas.
     */
    private static final String NEARNESS =
            """
            multiIf(
                %1$s = %2$s, 0,
                damerauLevenshteinDistance(%1$s, %2$s) <= least(2, intDiv(length({typed:String}), 4)), 1,
                length({typed:String}) > 2 AND position(%1$s, %2$s) > 0, 2,
                length({typed:String}) > 2 AND position(lowerUTF8(comment), replaceAll({typed:String}, '_', ' ')) > 0, 3,
                arrayExists(word -> position(lowerUTF8(name), word) > 0, {words:Array(String)}), 4,
                arrayExists(word -> position(lowerUTF8(comment), word) > 0, {words:Array(String)}), 5,
                9)""".formatted("replaceAll(lowerUTF8(name), '_', '')", "replaceAll(lowerUTF8({typed:String}), '_', '')");

    private static final String NEAREST_COLUMNS = """
            SELECT %1$s AS rank, name, table, leftUTF8(comment, 200) AS comment
            FROM system.columns
            WHERE has({names:Array(String)}, table)
              AND arrayExists((d, n) -> n = table AND if(d = '', currentDatabase(), d) = database,
                              {databases:Array(String)}, {names:Array(String)})
            ORDER BY rank, table, position LIMIT 40""".formatted(NEARNESS);

    /** Ranks are doubled, so that a match in a column comes between the table's own phrases and its single words. */
    private static final String NEAREST_TABLES = """
            SELECT database, found AS table, why, best, database = %2$s AS in_database, %3$s FROM (
                SELECT database, found, min(rank) AS best, argMin(reason, rank) AS why FROM (
                    SELECT database, name AS found, 2 * %1$s AS rank,
                           leftUTF8(comment, 200) AS reason
                    FROM system.tables WHERE rank < 18 AND NOT startsWith(name, '.inner')
                    UNION ALL
                    SELECT database, table, 7,
                           concat('column ', name, if(comment = '', '', ': '), leftUTF8(comment, 200))
                    FROM system.columns
                    WHERE %1$s < 4 AND lower(database) NOT IN ('system', 'information_schema'))
                WHERE (lower(database) NOT IN ('system', 'information_schema') OR database = {database:String} OR rank = 0)
                    AND (rank <= 4 OR database = %2$s OR (SELECT count() FROM system.tables WHERE database = %2$s) = 0)
                GROUP BY database, found
                ORDER BY best, database != %2$s,
                         length(found), database, found
                LIMIT 5)""".formatted(NEARNESS, HOME, DistributedTable.mentioning("found"));

    private static final String LARGEST_TABLES = """
            SELECT database, name AS table, total_rows, count() OVER () AS total FROM system.tables
            WHERE database = %s AND NOT startsWith(name, '.inner') ORDER BY total_rows DESC, table LIMIT 12""".formatted(HOME);

    /** Those in a database that is read come first, then those that share the most columns with a table that is read. */
    private static final String OWNERS = """
            WITH arrayMap(d -> if(d = '', currentDatabase(), d), {databases:Array(String)}) AS homes
            SELECT database, table, %s, has(homes, database) AS at_home, countIf(name IN (
                SELECT name FROM system.columns WHERE has({names:Array(String)}, table)
                    AND has(arrayMap(d -> if(d = '', currentDatabase(), d), {databases:Array(String)}), database))) AS shared
            FROM system.columns
            WHERE (has(homes, database) OR lower(database) NOT IN ('system', 'information_schema')) AND NOT startsWith(table, '.inner')
            GROUP BY database, table HAVING countIf(name = {column:String}) > 0
            ORDER BY at_home DESC, shared DESC, database, table LIMIT 3""".formatted(DistributedTable.mentioning("table"));

    /** Tables and columns with these words in a name or a comment. Either part of the scope may be empty. */
    public List<CatalogRow> matches(List<String> words, TableName scope) {
        return CatalogRow.all(
                call, MATCHES, Map.of("words", words, "database", scope.database(), "table", scope.name()));
    }

    /** The tables that a tool's argument may mean, each with a {@code doubt} from 0 to 5. */
    public List<CatalogRow> candidates(String text, String database) {
        TableName written = TableName.parse(text).orElse(new TableName("", text));
        return CatalogRow.all(
                call,
                CANDIDATES,
                Map.of("text", text, "qualifier", written.database(), "table", written.name(), "database", database));
    }

    /** The first columns of these tables, by a {@code rank} of nearness that is 9 for no match. */
    public List<CatalogRow> nearestColumns(String typed, List<TableName> tables) {
        List<TableName> some = tables.stream().limit(MAX_TABLES).toList();
        List<String> databases = some.stream().map(TableName::database).toList();
        List<String> names = some.stream().map(TableName::name).toList();
        return nearest(NEAREST_COLUMNS, typed, Map.of("databases", databases, "names", names));
    }

    /** A few tables with just this column. Those of other databases count only if no database that is read has one. */
    public List<CatalogRow> owners(String column, List<TableName> read) {
        List<TableName> some = read.stream().limit(MAX_TABLES).toList();
        List<CatalogRow> found = CatalogRow.all(
                call,
                OWNERS,
                Map.of(
                        "column",
                        column,
                        "databases",
                        some.stream().map(TableName::database).toList(),
                        "names",
                        some.stream().map(TableName::name).toList()));
        return found.stream()
                .filter(table -> table.number("at_home") == found.get(0).number("at_home"))
                .toList();
    }

    /** A few tables of the database, each with the {@code total} that it has. */
    public List<CatalogRow> largestTables(String database) {
        return CatalogRow.all(call, LARGEST_TABLES, Map.of("database", database));
    }

    /**
     * A table that is near only by one of its columns has 7 as its {@code best}. If the database has tables, those of
     * others must be near by their own names.
     */
    public List<CatalogRow> nearestTables(TableName typed) {
        return nearest(NEAREST_TABLES, typed.name(), Map.of("database", typed.database()));
    }

    private List<CatalogRow> nearest(String select, String typed, Map<String, ?> scope) {
        Map<String, Object> parameters = new HashMap<>(scope);
        parameters.putAll(Map.of("typed", typed.toLowerCase(Locale.ROOT), "words", words(typed)));
        return CatalogRow.all(call, select, parameters);
    }

    /** Without a plural's s, and without words as short as id, which match everywhere. */
    private static List<String> words(String typed) {
        return Stream.of(typed.split("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})", -1))
                .filter(word -> word.length() > 2)
                .map(word -> word.toLowerCase(Locale.ROOT).replaceFirst("(?<=...)s$", ""))
                .toList();
    }
}
