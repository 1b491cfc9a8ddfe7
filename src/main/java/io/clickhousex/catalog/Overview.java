package io.clickhousex.catalog;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.clickhousex.clickhouse.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The databases and their tables, largest first. */
public final class Overview {
    private static final int MAX_CHARS = 4_600;
    private static final int DATABASE_CHARS = 2_000;
    private static final int COMMENT_CHARS = 120;
    private static final long SMALL_BYTES = 1 << 20;
    private static final int FAMILIES_A_LINE = 25;

    private static final String DATABASES = """
            SELECT database, comment, tables, bytes, count() OVER () AS databases, sum(tables) OVER () AS all_tables
            FROM (SELECT name AS database, comment FROM system.databases WHERE %1$s) AS named
            LEFT JOIN (SELECT database, count() AS tables, sumIf(total_bytes, engine != 'Merge') AS bytes FROM system.tables
                       WHERE %1$s AND NOT startsWith(name, '.inner') GROUP BY database) AS sized USING database
            ORDER BY bytes DESC, tables DESC, database LIMIT 500""".formatted(Databases.CHOSEN);

    /** A view with a table of its own reports that table's size. */
    private static final String TABLES = """
            SELECT database, name AS table, engine, total_rows AS rows, total_bytes AS bytes, comment AS remark
            FROM system.tables WHERE %s AND NOT startsWith(name, '.inner')
            ORDER BY bytes DESC, database, name LIMIT 10000""".formatted(Databases.CHOSEN);

    private Overview() {}

    public static Report of(Visit visit, Optional<String> database) {
        Map<String, String> parameters = Map.of("database", Databases.require(visit, database));
        List<Row> databases = Row.all(visit, DATABASES, parameters);
        List<String> heads = Lines.within(databases.stream().map(Overview::head).toList(), DATABASE_CHARS);
        List<List<Family>> entries = entries(Row.all(visit, TABLES, parameters));
        int room =
                MAX_CHARS - heads.stream().mapToInt(head -> head.length() + 3).sum();
        List<String> lines = Lines.within(entries.stream().map(Overview::line).toList(), room);
        Report report = new Report().put("databases", heads).put("tables", lines);
        if (databases.isEmpty()) {
            return report.note("The login sees no database besides ClickHouse's own.");
        }
        long moreDatabases = databases.get(0).number("databases") - heads.size();
        long moreTables = databases.get(0).number("all_tables")
                - entries.stream()
                        .limit(lines.size())
                        .mapToLong(Overview::tables)
                        .sum();
        if (moreDatabases > 0) {
            report.note("Not listed: " + Brief.count(moreDatabases, "smaller database") + ". See system.databases.");
        }
        if (moreTables > 0) {
            report.note("Not listed: " + Brief.count(moreTables, "more table") + ". Pass "
                    + (database.isEmpty() ? "database or search." : "search."));
        }
        Databases.noteGrants(visit, report);
        return report;
    }

    private static String head(Row database) {
        return TableName.quoted(database.text("database")) + " " + Brief.count(database.number("tables"), "table")
                + (database.number("bytes") > 0 ? " " + Brief.bytes(database.number("bytes")) : "")
                + Brief.comment(database.text("comment"), COMMENT_CHARS);
    }

    /** One entry a line. Small families that are numbered alike share one. */
    private static List<List<Family>> entries(List<Row> tables) {
        List<List<Family>> entries = new ArrayList<>();
        Map<List<String>, List<Family>> open = new HashMap<>();
        for (Family family : Family.fold(tables, row -> row.text("engine"))) {
            Row first = family.first();
            List<String> kind =
                    List.of(first.text("database"), first.text("engine"), first.text("remark"), family.numbers());
            boolean shares = !family.numbers().isEmpty() && family.isBare() && family.sum("bytes") < SMALL_BYTES;
            List<Family> entry = shares ? open.get(kind) : null;
            if (entry == null || entry.size() == FAMILIES_A_LINE) {
                entry = new ArrayList<>();
                entries.add(entry);
                if (shares) {
                    open.put(kind, entry);
                }
            }
            entry.add(family);
        }
        entries.sort(comparingLong(entry -> -weight(entry)));
        return entries;
    }

    /** Views and Distributed tables have no size, yet are often the ones to query, so they rank with the small tables. */
    private static long weight(List<Family> entry) {
        return entry.get(0).first().has("bytes")
                ? sum(entry, "bytes") / (entry.size() > 1 ? tables(entry) : 1)
                : SMALL_BYTES;
    }

    private static String line(List<Family> entry) {
        Family family = entry.get(0);
        Row first = family.first();
        String name = entry.size() == 1
                ? family.name()
                : TableName.quoted(first.text("database")) + "."
                        + entry.stream().map(Family::stem).sorted().collect(joining(",", "{", "}")) + family.numbers();
        return name + (tables(entry) > 1 ? " " + tables(entry) + " tables" : "") + " " + first.text("engine")
                + (first.has("rows") ? " " + Brief.rows(sum(entry, "rows")) : "")
                + (sum(entry, "bytes") > 0 ? " " + Brief.bytes(sum(entry, "bytes")) : "")
                + Brief.comment(first.text("remark"), COMMENT_CHARS);
    }

    private static long tables(List<Family> entry) {
        return entry.stream().mapToLong(family -> family.members().size()).sum();
    }

    private static long sum(List<Family> entry, String column) {
        return entry.stream().mapToLong(family -> family.sum(column)).sum();
    }
}
