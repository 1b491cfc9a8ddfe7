package io.clickhousex.advice.check.stale;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.TableName;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A table that keeps outdated rows until a merge.
 *
 * @param keys the columns that all versions of a row share
 * @param partialSums the columns that a merge adds up
 * @param version the column that tells the newest row, or empty
 * @param deletion the sign or {@code is_deleted} column, or empty
 */
record VersionedTable(
        TableName name, String engine, Set<String> keys, String version, String deletion, Set<String> partialSums) {
    /** Where the engine has no version, its users order by one of their own. */
    private static final Pattern OWN_VERSION = Pattern.compile("(?i)(.*_)?(v|ver|version|rev|revision|seq|offset|lsn)");

    /** Empty too if the login reads every table as if with FINAL. */
    static Optional<VersionedTable> of(TableInfo table) {
        return table.isAlwaysFinal() ? Optional.empty() : ofEngine(table);
    }

    static Optional<VersionedTable> ofEngine(TableInfo table) {
        if (!table.engine().matches(".*(Replacing|Collapsing|Summing|Aggregating|Coalescing)MergeTree")) {
            return Optional.empty();
        }
        List<String> columns = table.engineArguments().stream()
                .filter(argument -> table.engine().matches(".*(Replacing|Collapsing).*"))
                // The first two are Keeper's path and the replica.
                .skip(table.engine().matches("(Replicated|Shared).*") ? 2 : 0)
                .map(argument -> argument.get(0))
                .toList();
        String first = columns.isEmpty() ? "" : columns.get(0);
        String second = columns.size() < 2 ? "" : columns.get(1);
        Set<String> keys = table.columns().stream()
                .filter(column -> column.inSortingKey()
                        || (column.inPartitionKey()
                                && DataType.of(column.type()).isTemporal()))
                .map(TableInfo.Column::name)
                .collect(toSet());
        Set<String> partialSums = table.columns().stream()
                .filter(column ->
                        !keys.contains(column.name()) && isAddedUp(DataType.of(column.type()), table.engine()))
                .map(TableInfo.Column::name)
                .collect(toSet());
        return Optional.of(
                table.engine().contains("Collapsing")
                        ? new VersionedTable(table.name(), table.engine(), keys, second, first, partialSums)
                        : new VersionedTable(table.name(), table.engine(), keys, first, second, partialSums));
    }

    private static boolean isAddedUp(DataType type, String engine) {
        return type.name().equals("SimpleAggregateFunction")
                ? type.argument(0).name().startsWith("sum")
                : type.is("AggregateFunction") || (type.isNumber() && engine.contains("Summing"));
    }

    boolean collapses() {
        return engine.contains("Collapsing");
    }

    /** Whether a merge adds the rows of a key up, where the other engines keep one of them. */
    boolean addsUp() {
        return engine.matches(".*(Summing|Aggregating).*");
    }

    /** What a note calls the rows that a merge would remove. */
    String surplus() {
        return addsUp() ? "partial sums" : collapses() ? "cancelled rows" : "old versions";
    }

    /** The query's conditions on the keys of this read. Only they take all versions of a row or none. */
    List<Expression> keyFilters(QueryTree tree, TableScan scan) {
        return tree.selects()
                .flatMap(select -> select.filters().stream())
                .filter(condition -> tree.onlySource(condition)
                                .filter(source -> source.id() == scan.id())
                                .isPresent()
                        && condition.find(ColumnRef.class).allMatch(column -> keys.contains(column.name()))
                        && condition
                                .walk()
                                .noneMatch(part ->
                                        part instanceof Subquery || part instanceof Lambda || part.calls("rand.*")))
                .toList();
    }

    Set<ValueTaint> taints(ColumnRef column) {
        String name = column.name();
        if (addsUp()) {
            return partialSums.contains(name)
                    ? EnumSet.of(ValueTaint.STALE, ValueTaint.SIGNED)
                    : EnumSet.noneOf(ValueTaint.class);
        }
        if (name.equals(deletion)) {
            return collapses()
                    ? EnumSet.of(ValueTaint.STALE, ValueTaint.DELETION, ValueTaint.SIGNED)
                    : EnumSet.of(ValueTaint.STALE, ValueTaint.DELETION);
        }
        if (!name.equals(version) && keys.stream().anyMatch(key -> (name + ".").startsWith(key + "."))) {
            return EnumSet.noneOf(ValueTaint.class);
        }
        boolean ordersVersions = name.equals(version)
                || column.type().isDateTime()
                || (version.isEmpty() && OWN_VERSION.matcher(name).matches());
        return ordersVersions ? EnumSet.of(ValueTaint.STALE, ValueTaint.VERSION) : EnumSet.of(ValueTaint.STALE);
    }
}
