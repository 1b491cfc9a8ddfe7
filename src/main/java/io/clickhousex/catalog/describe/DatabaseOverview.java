package io.clickhousex.catalog.describe;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogListings;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The databases and their tables, largest first. */
public final class DatabaseOverview {
    private static final int MAX_CHARS = 4_600;
    private static final int DATABASE_CHARS = 2_000;
    private static final int COMMENT_CHARS = 120;
    private static final long SMALL_BYTES = 1 << 20;
    private static final int FAMILIES_A_LINE = 25;

    private DatabaseOverview() {}

    public static ReplyBuilder of(GatewayCall call, Optional<String> database) {
        String chosen = new SchemaLookup(call).database(database);
        CatalogListings listings = new Catalog(call).listings();
        List<CatalogRow> databases = listings.databases(chosen);
        List<CatalogRow> tables = WholeTables.inOverview(call, listings.tables(chosen));
        List<String> heads = CompactText.within(
                databases.stream().map(one -> head(one, tables)).toList(), DATABASE_CHARS);
        List<List<NumberedTables>> entries = entries(tables);
        int room =
                MAX_CHARS - heads.stream().mapToInt(head -> head.length() + 3).sum();
        List<String> lines =
                CompactText.within(entries.stream().map(DatabaseOverview::line).toList(), room);
        ReplyBuilder report = new ReplyBuilder().put("databases", heads).put("tables", lines);
        if (databases.isEmpty()) {
            return report.note("The login sees no database besides ClickHouse's own.");
        }
        long moreDatabases = databases.get(0).number("databases") - heads.size();
        long moreTables = databases.get(0).number("all_tables")
                - entries.stream()
                        .limit(lines.size())
                        .mapToLong(entry -> tables(entry) + folded(entry).count())
                        .sum();
        if (moreDatabases > 0) {
            report.note(
                    "Not listed: " + CompactText.count(moreDatabases, "smaller database") + ". See system.databases.");
        }
        if (moreTables > 0) {
            report.note("Not listed: " + CompactText.count(moreTables, "more table") + ". Pass "
                    + (database.isEmpty() ? "database or search." : "search."));
        }
        new SchemaLookup(call).noteGrants(report);
        return report;
    }

    private static String head(CatalogRow database, List<CatalogRow> tables) {
        long elsewhere = tables.stream()
                .filter(table -> table.has("folded")
                        && table.has("bytes")
                        && table.text("database").equals(database.text("database")))
                .mapToLong(table ->
                        table.number("bytes") - table.json().at("/folded/bytes").asLong())
                .sum();
        long bytes = database.number("bytes") + elsewhere;
        return SqlQuoting.name(database.text("database")) + " "
                + CompactText.count(database.number("tables"), "table")
                + (bytes > 0 ? " " + CompactText.bytes(bytes) : "")
                + CompactText.comment(database.text("comment"), COMMENT_CHARS);
    }

    /** One entry a line. Small families that are numbered alike share one. */
    private static List<List<NumberedTables>> entries(List<CatalogRow> tables) {
        List<List<NumberedTables>> entries = new ArrayList<>();
        Map<List<String>, List<NumberedTables>> open = new HashMap<>();
        for (NumberedTables family : NumberedTables.fold(tables, row -> row.text("engine") + extra(row, "spread"))) {
            CatalogRow first = family.first();
            List<String> kind = List.of(
                    first.text("database"),
                    first.text("engine"),
                    first.text("remark"),
                    extra(first, "spread"),
                    family.numbers());
            boolean shares = !family.numbers().isEmpty() && family.isBare() && family.sum("bytes") < SMALL_BYTES;
            List<NumberedTables> entry = shares ? open.get(kind) : null;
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

    /** Views and tables of unknown size have no bytes, yet are often the ones to query, so they rank with the small tables. */
    private static long weight(List<NumberedTables> entry) {
        return entry.get(0).first().has("bytes")
                ? sum(entry, "bytes") / (entry.size() > 1 ? tables(entry) : 1)
                : SMALL_BYTES
                        + folded(entry)
                                .mapToLong(local -> local.number("bytes"))
                                .sum();
    }

    private static String line(List<NumberedTables> entry) {
        NumberedTables family = entry.get(0);
        CatalogRow first = family.first();
        String name = entry.size() == 1
                ? family.name()
                : SqlQuoting.name(first.text("database")) + "."
                        + entry.stream().map(NumberedTables::stem).sorted().collect(joining(",", "{", "}"))
                        + family.numbers();
        return name + (tables(entry) > 1 ? " " + tables(entry) + " tables" : "") + " " + first.text("engine")
                + (first.has("rows") ? " " + CompactText.rows(sum(entry, "rows")) : "")
                + (sum(entry, "bytes") > 0 ? " " + extra(first, "mark") + CompactText.bytes(sum(entry, "bytes")) : "")
                + extra(first, "spread")
                + folded(entry)
                        .findFirst()
                        .map(local -> ", in " + local.text("engine") + (tables(entry) > 1 ? "" : " " + local.table()))
                        .orElse("")
                + CompactText.comment(first.text("remark"), COMMENT_CHARS);
    }

    /** Of the columns that {@link WholeTables} adds to some rows. */
    private static String extra(CatalogRow row, String column) {
        return row.json().path(column).asText();
    }

    /** The local tables that the entry stands for. */
    private static Stream<CatalogRow> folded(List<NumberedTables> entry) {
        return entry.stream()
                .flatMap(family -> family.members().stream())
                .filter(row -> row.has("folded"))
                .map(row -> new CatalogRow(row.json().path("folded")));
    }

    private static long tables(List<NumberedTables> entry) {
        return entry.stream().mapToLong(family -> family.members().size()).sum();
    }

    private static long sum(List<NumberedTables> entry, String column) {
        return entry.stream().mapToLong(family -> family.sum(column)).sum();
    }
}
