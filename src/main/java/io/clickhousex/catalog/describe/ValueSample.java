package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What the columns of a table hold, from one query over a sample. */
final class ValueSample {
    private static final long ROW_BUDGET = 250_000;
    private static final int MAX_COLUMNS = 60;

    private ValueSample() {}

    /** A summary for each column that has one. The report is told what the sample is, or why there is none. */
    static Map<String, String> of(
            GatewayCall call,
            TableInfo table,
            Optional<TableInfo> storage,
            List<CatalogRow> columns,
            ReplyBuilder report) {
        List<CatalogRow> readable = columns.stream()
                .filter(column -> !DataType.of(column.text("type")).contains("AggregateFunction"))
                .filter(column -> !column.text("default_kind").equals("EPHEMERAL"))
                .toList();
        if (readable.isEmpty()) {
            report.note("No sample: no column has plain values.");
            return Map.of();
        }
        List<ColumnValues> sampled = IntStream.range(0, Math.min(readable.size(), MAX_COLUMNS))
                .mapToObj(i -> new ColumnValues(
                        "c" + i,
                        readable.get(i).text("name"),
                        DataType.of(readable.get(i).text("type"))))
                .toList();
        Map<String, Object> names = new HashMap<>();
        sampled.forEach(column -> names.put(column.id(), column.name()));
        TableInfo read = table.asDistributed().isPresent() ? table : storage.orElse(table);
        long budget = Math.min(
                ROW_BUDGET, call.profile().get(ProfileSettings.MAX_SCAN_ROWS).orElse(ROW_BUDGET));
        try {
            SampleSource.Taken taken = SampleSource.take(
                    call,
                    SampleSource.of(
                            call,
                            read,
                            sampled.stream().map(ColumnValues::reference).collect(joining(", ")),
                            names,
                            budget),
                    sampled.stream().map(ColumnValues::figures).collect(joining(", ")));
            SampleSource source = taken.source();
            CatalogRow row = taken.row();
            long rows = row.number("sampled rows");
            boolean whole = (source.isFirstRows() && rows < budget)
                    || rows == read.row().number("total_rows");
            report.put(
                    "sample",
                    "Values after | are from a sample of " + CompactText.count(rows, "row")
                            + (read.asDistributed().isPresent()
                                    ? " of all shards"
                                    : storage.map(other -> " of " + other.name() + " on this server")
                                            .orElse(""))
                            + ", "
                            + (whole
                                    ? "all that it has"
                                    : source.how() + ". Shares are rough, and rare values and extremes may be missing")
                            + (TableDescription.readingRule(
                                                    storage.orElse(table).engineClause())
                                            .isEmpty()
                                    ? "."
                                    : ". Unmerged rows count too."));
            if (readable.size() > MAX_COLUMNS) {
                report.note("Only the first " + MAX_COLUMNS + " columns were sampled.");
            }
            Map<String, String> summaries = new HashMap<>();
            if (rows > 0) {
                sampled.forEach(column -> summaries.put(column.name(), column.summary(row, rows)));
            }
            return summaries;
        } catch (UserException failure) {
            report.note("No sample: " + CompactText.cause(failure));
            return Map.of();
        }
    }
}
