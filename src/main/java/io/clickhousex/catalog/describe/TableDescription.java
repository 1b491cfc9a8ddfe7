package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All that a query on one table needs to know. */
public final class TableDescription {
    private static final int COLUMN_CHARS = 12_000;
    private static final int LIST_CHARS = 1_500;
    private static final int CLAUSE_CHARS = 400;

    private TableDescription() {}

    public static ReplyBuilder of(GatewayCall call, String table, Optional<String> database, boolean values) {
        TableName name = new SchemaLookup(call).table(table, database);
        Catalog catalog = new Catalog(call);
        TableInfo definition =
                catalog.freshTable(name).orElseThrow(() -> new UserException(name + " was just dropped."));
        Optional<TableInfo> storage = definition.storage().flatMap(catalog::freshTable);
        ShardTopology topology = new ShardTopology(call);
        ReplyBuilder report = new ReplyBuilder()
                .put(
                        "table",
                        head(
                                definition,
                                definition
                                        .asDistributed()
                                        .map(spread -> WholeTables.sizeOf(call, spread, storage))
                                        .orElse("")))
                .put("read", readingRule(topology, definition, storage.orElse(definition)))
                .put("keys", keys(storage.orElse(definition)))
                .put(
                        "indexes",
                        DdlReader.indexes(storage.orElse(definition).ddl()).stream()
                                .map(TableDescription::clause)
                                .toList(),
                        LIST_CHARS)
                .put(
                        "query",
                        MiddleTruncation.middle(
                                definition.row().text("as_select").strip(), LIST_CHARS));
        if (storage.isEmpty()) {
            definition
                    .storage()
                    .ifPresent(other -> report.note("Its rows are in " + other
                            + ", which is not visible here: its keys and need for FINAL are unknown."));
        }
        Stream.concat(
                        Stream.of(definition),
                        storage.filter(target -> definition.asDistributed().isEmpty()).stream())
                .flatMap(part -> part.fronts().stream())
                .filter(topology::isSharded)
                .findFirst()
                .ifPresent(front ->
                        report.note("This holds one shard's rows only. For all of them, query " + front.name() + "."));
        if (definition.ddl().isEmpty()) {
            report.note("Its DDL could not be read, so indexes and TTL are unknown.");
        }
        List<CatalogRow> columns = catalog.listings().columns(name);
        Map<String, String> seen = values ? ValueSample.of(call, definition, storage, columns, report) : Map.of();
        List<String> lines = CompactText.within(
                columns.stream().map(column -> line(column, seen)).toList(), COLUMN_CHARS);
        if (columns.isEmpty()) {
            report.note("No column is visible: it takes parameters, or the login lacks the grant.");
        } else if (columns.get(0).number("total") > lines.size()) {
            report.note("Not listed: " + CompactText.count(columns.get(0).number("total") - lines.size(), "more column")
                    + ". Pass search with table to find one.");
        }
        return LineageLines.addTo(report.put("columns", lines), catalog, definition);
    }

    private static String head(TableInfo definition, String wholeSize) {
        CatalogRow row = definition.row();
        // The arguments of other engines are addresses and logins.
        boolean showsArguments = definition.engine().matches(".*MergeTree|Distributed|Merge|Buffer|Join");
        return definition.name() + " " + (showsArguments ? clause(definition.engineClause()) : definition.engine())
                + definition
                        .storage()
                        .filter(other -> !showsArguments)
                        .map(other -> " TO " + other)
                        .orElse("")
                + (row.has("total_rows") ? " " + CompactText.count(row.number("total_rows"), "row") : "")
                + wholeSize
                + (wholeSize.isEmpty() && row.number("total_bytes") > 0
                        ? " " + CompactText.bytes(row.number("total_bytes"))
                        : "")
                + (row.number("active_parts") > 0 ? " " + CompactText.count(row.number("active_parts"), "part") : "")
                + CompactText.comment(row.text("comment"), 1_000);
    }

    private static List<String> keys(TableInfo definition) {
        CatalogRow row = definition.row();
        String primary = row.text("primary_key").equals(row.text("sorting_key")) ? "" : row.text("primary_key");
        return Stream.of(
                        Map.entry("ORDER BY ", row.text("sorting_key")),
                        Map.entry("PRIMARY KEY ", primary),
                        Map.entry("PARTITION BY ", row.text("partition_key")),
                        Map.entry("SAMPLE BY ", row.text("sampling_key")),
                        Map.entry("TTL ", DdlReader.ttl(definition.ddl())))
                .filter(key -> !key.getValue().isEmpty())
                .map(key -> key.getKey() + clause(key.getValue()))
                .toList();
    }

    private static String line(CatalogRow column, Map<String, String> values) {
        String name = column.text("name");
        String reader = stateReader(name, column.text("type"));
        return SqlQuoting.name(name) + " " + clause(column.text("type"))
                + clause(" " + column.text("default_kind") + " " + column.text("default_expression"))
                        .stripTrailing()
                + (reader.isEmpty() ? "" : " read as " + reader)
                + CompactText.comment(column.text("comment"), CLAUSE_CHARS)
                + (values.containsKey(name) ? " | " + values.get(name) : "");
    }

    private static String clause(String sql) {
        return MiddleTruncation.middle(sql, CLAUSE_CHARS);
    }

    private static String readingRule(ShardTopology topology, TableInfo definition, TableInfo stored) {
        String rule = readingRule(stored.engineClause());
        boolean isScattered = rule.contains("FINAL")
                && definition
                        .asDistributed()
                        .filter(spread ->
                                !spread.keepsTogether(stored.row().text("sorting_key")) && topology.isSharded(spread))
                        .isPresent();
        return !isScattered
                ? rule
                : "A key may have several rows, on different shards, which FINAL does not merge: "
                        + (stored.engine().contains("Collapsing")
                                ? "weight counts and sums by the sign column."
                                : "GROUP BY the ORDER BY key, with "
                                        + (stored.engine().contains("Replacing")
                                                ? "argMax(column, version)."
                                                : "an aggregate of each column."));
    }

    /** How a table must be read for a right answer. Empty for an engine that a plain select reads rightly. */
    static String readingRule(String engineClause) {
        return switch (engineClause.replaceFirst("(?s)^(?:Replicated|Shared)?(\\w+).*", "$1")) {
            case "ReplacingMergeTree" ->
                "Old versions of a row stay until merged: read with FINAL, or counts and sums are too high.";
            case "CollapsingMergeTree", "VersionedCollapsingMergeTree" ->
                "Cancelled rows stay until merged: read with FINAL, or weight counts and sums by the sign column.";
            case "SummingMergeTree" -> "A key may have several rows: sum() with GROUP BY, or read with FINAL.";
            case "AggregatingMergeTree" ->
                "A key may have several rows: GROUP BY, and read each aggregate column with the function beside it.";
            case "CoalescingMergeTree", "GraphiteMergeTree" -> "A key may have several rows: read with FINAL.";
            case "Kafka", "RabbitMQ", "NATS", "FileLog", "S3Queue", "AzureQueue" ->
                "A SELECT would consume its messages: read the table that it feeds.";
            case "Merge" -> "It needs FINAL if the tables that it reads do.";
            case "Null" -> "It keeps no rows: read the table that it feeds.";
            default -> "";
        };
    }

    /** The call that reads an aggregate column, such as {@code quantilesMerge(0.5)(load)}. Empty for other types. */
    private static String stateReader(String name, String type) {
        return DataType.stateReader(type)
                .filter(function -> DataType.of(type).name().endsWith("AggregateFunction"))
                .map(function -> function + "(" + SqlQuoting.name(name) + ")")
                .orElse("");
    }
}
