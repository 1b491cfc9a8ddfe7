package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.plan.PlannedRead;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A copy of a table with another sorting key, which takes its place.
 *
 * @param monthly its new partition key, where the present one leaves parts too small for any key to help
 */
record TableRebuild(ReviewedTable table, Optional<String> monthly, long months, long granuleRows) {
    private static final int MANY_PARTS = 50;
    private static final Pattern GRANULE = Pattern.compile("\\bindex_granularity = (\\d+)");
    private static final Set<String> CLAUSES = Set.of("PARTITION", "PRIMARY", "ORDER", "TTL", "SETTINGS");

    /** Empty where the key serves a query or decides which rows merge, and where other nodes hold the table too. */
    static Optional<TableRebuild> of(GatewayCall call, TableWorkload workload) {
        ReviewedTable table = workload.table();
        boolean isKeyIdle = workload.log().shapeCount() == workload.shapes().size()
                && workload.shapes().stream().allMatch(shape -> shape.isWhole() && !shape.usesKey());
        if (!isKeyIdle
                || workload.needingHelp().isEmpty()
                || table.mergesRows()
                || table.isShared()
                || !table.info().row().text("sampling_key").isEmpty()
                || table.name().name().startsWith(".inner")) {
            return Optional.empty();
        }
        long granuleRows = GRANULE.matcher(table.info().row().text("engine_full"))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .findFirst()
                .orElse(8_192);
        long parts = table.info().row().number("active_parts");
        Optional<String> time = table.info().columns().stream()
                .filter(column -> parts > MANY_PARTS
                        && table.rows() / parts < 10 * granuleRows
                        && column.inPartitionKey()
                        && DataType.of(column.type()).isTemporal())
                .map(column -> SqlQuoting.name(column.name()))
                .findFirst();
        return workload.measuring(
                call,
                "a new sorting key",
                () -> new TableRebuild(
                        table,
                        time.map(column -> "toYYYYMM(" + column + ")"),
                        time.map(column -> Long.parseLong(call.text(ScanBudget.admit(
                                        call,
                                        FilteredRead.admit(
                                                call,
                                                "SELECT dateDiff('month', min(%1$s), max(%1$s)) + 1 FROM %2$s"
                                                        .formatted(column, table.name()))))))
                                .orElse(0L),
                        granuleRows));
    }

    double rowsAroundMatches(FilteredRead read) {
        PlannedRead plan = read.plan();
        boolean isOfPeriod =
                read.conditions().stream().anyMatch(condition -> RowOrder.prunesPartitions(table, condition));
        double parts = monthly.isEmpty()
                ? (double) plan.parts()
                : Math.ceil(months * (isOfPeriod ? (double) plan.rows() / table.rows() : 1));
        return Math.min((double) plan.rows(), parts * granuleRows);
    }

    List<String> statements(String key) {
        TableName copy = new TableName(table.name().database(), table.name().name() + "_resorted");
        Map<String, String> clauses = clauses();
        monthly.ifPresent(partition -> clauses.put("PARTITION", "PARTITION BY " + partition));
        clauses.put("PRIMARY", "PRIMARY KEY " + key);
        clauses.put("ORDER", "ORDER BY " + key);
        boolean hasNullableKey = table.info().columns().stream()
                .anyMatch(column ->
                        DataType.of(column.type()).isNullable() && ReviewedTable.mentions(key, column.name()) > 0);
        if (hasNullableKey && !clauses.getOrDefault("SETTINGS", "").contains("allow_nullable_key")) {
            clauses.merge(
                    "SETTINGS", "SETTINGS allow_nullable_key = 1", (own, added) -> own + ", allow_nullable_key = 1");
        }
        return List.of(
                "CREATE TABLE " + copy + " AS " + table.name() + " ENGINE = MergeTree "
                        + Stream.of("PARTITION", "PRIMARY", "ORDER", "TTL", "SETTINGS")
                                .filter(clauses::containsKey)
                                .map(clauses::get)
                                .collect(joining(" ")),
                copyRows(copy),
                "EXCHANGE TABLES " + table.name() + " AND " + copy);
    }

    /** A star would leave out the materialised columns, which would be computed anew: the time of the insert, for one. */
    private String copyRows(TableName copy) {
        if (table.columns().stream()
                .noneMatch(column -> column.text("default_kind").equals("MATERIALIZED"))) {
            return "INSERT INTO " + copy + " SELECT * FROM " + table.name();
        }
        String columns = table.columns().stream()
                .filter(column -> !column.text("default_kind").matches("ALIAS|EPHEMERAL"))
                .map(column -> SqlQuoting.name(column.text("name")))
                .collect(joining(", "));
        return "INSERT INTO %1$s (%2$s) SETTINGS insert_allow_materialized_columns = 1 SELECT %2$s FROM %3$s"
                .formatted(copy, columns, table.name());
    }

    /** Those after the engine's name, by their first word. */
    private Map<String, String> clauses() {
        Tokens tokens = Tokens.of(table.info().row().text("engine_full"), Map.of());
        Map<String, String> clauses = new HashMap<>();
        int start = 0;
        for (int at = 1; at <= tokens.size(); at = tokens.after(at)) {
            if (at == tokens.size() || CLAUSES.contains(tokens.text(at))) {
                clauses.put(tokens.text(start), tokens.between(start, at));
                start = at;
            }
        }
        return clauses;
    }
}
