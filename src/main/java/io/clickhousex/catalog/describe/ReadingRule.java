package io.clickhousex.catalog.describe;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;

/** How a table must be read for a right answer. */
final class ReadingRule {
    private ReadingRule() {}

    /** Empty for an engine that a plain select reads rightly. */
    static String of(String engineClause) {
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
    static String ofColumn(String name, String type) {
        return DataType.stateReader(type)
                .filter(function -> DataType.of(type).name().endsWith("AggregateFunction"))
                .map(function -> function + "(" + SqlQuoting.name(name) + ")")
                .orElse("");
    }
}
