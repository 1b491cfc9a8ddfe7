package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.SortKey;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.Union;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Follows the outdated rows of one read through a query tree, clause by clause. Every other read is taken to be right,
 * so the outcome says whether FINAL on this one could change the answer.
 */
final class StaleRowTracer {
    private final VersionedTables versioned;
    private final TableScan suspect;
    private final VersionedTable suspectTable;
    private final ExpressionTaints values = new ExpressionTaints(this::rowsOf);

    StaleRowTracer(VersionedTables versioned, TableScan suspect, VersionedTable suspectTable) {
        this.versioned = versioned;
        this.suspect = suspect;
        this.suspectTable = suspectTable;
    }

    StaleRowState rowsOf(Relation relation) {
        if (relation instanceof TableScan table) {
            return table(table);
        }
        if (relation instanceof Join join) {
            return join(join);
        }
        if (relation instanceof ArrayJoin join) {
            return arrayJoin(join);
        }
        StaleRowState rows = relation instanceof Select select
                ? select(select)
                : relation instanceof Union union
                        ? union(union)
                        : rowsOf(relation.inputs().get(0));
        List<Set<ValueTaint>> columns = rows.columns();
        // A column that is not found may be any of them.
        values.define(relation, column -> {
            int index = relation.columnNames().indexOf(column.name());
            return index >= 0 && index < columns.size() ? columns.get(index) : ExpressionTaints.union(columns);
        });
        return rows;
    }

    private StaleRowState select(Select select) {
        StaleRowState rows = together(List.of(rowsOf(select.from())));
        filter(select.prewhere(), rows);
        filter(select.where(), rows);
        group(select, rows);
        filter(select.having(), rows);
        rows.project(values.each(select.projection(), rows));
        filter(select.qualify(), rows);
        if (select.isDistinct()) {
            rows.distinct();
        }
        Set<ValueTaint> order = ExpressionTaints.union(
                values.each(select.order().stream().map(SortKey::value).toList(), rows));
        if (!select.order().isEmpty()) {
            boolean newestFirst = values.sortsNewestFirst(select.order(), rows);
            rows.sort(newestFirst);
            if (order.contains(ValueTaint.WRONG)) {
                rows.spoil();
            }
            order = newestFirst ? Set.of() : order;
        }
        limit(select.limitBy(), order, rows);
        if (select.limit().count().filter(count -> count.isNumber(0)).isPresent()) {
            return together(List.of());
        }
        limit(select.limit(), order, rows);
        return rows.finish();
    }

    private void filter(List<Expression> conditions, StaleRowState rows) {
        List<Expression> picking = conditions.stream()
                .filter(part -> rows.repeats() && values.picksCurrent(part, rows))
                .toList();
        if (!picking.isEmpty()) {
            // Judged first, as a rank is one only among all versions.
            if (ExpressionTaints.union(values.each(picking, rows)).contains(ValueTaint.WRONG)) {
                rows.spoil();
            }
            rows.keepCurrent();
        }
        rows.dependOn(ExpressionTaints.union(values.each(conditions, rows)));
    }

    private void group(Select select, StaleRowState rows) {
        if (!select.isAggregating()) {
            return;
        }
        values.each(select.grouping().keys(), rows).forEach(rows::dependOn);
        boolean bySign = false;
        for (FunctionCall aggregate :
                select.calls().filter(FunctionCall::isAggregate).toList()) {
            bySign |= values.aggregate(aggregate, rows);
        }
        rows.group(bySign);
    }

    /** Outdated rows use up any limit but 1. */
    private void limit(Select.Limit limit, Set<ValueTaint> order, StaleRowState rows) {
        boolean skips = limit.offset().filter(count -> !count.isNumber(0)).isPresent();
        if (limit.count().isEmpty() && !skips) {
            return;
        }
        values.each(limit.by(), rows).forEach(rows::dependOn);
        boolean one = !skips && limit.count().get().isNumber(1);
        if (rows.repeats() && (!one || order.contains(ValueTaint.STALE))) {
            rows.spoil();
        }
        rows.keepFirst();
    }

    private StaleRowState union(Union union) {
        List<StaleRowState> branches = union.inputs().stream().map(this::rowsOf).toList();
        StaleRowState rows = together(branches);
        rows.project(IntStream.range(0, union.columnNames().size())
                .mapToObj(i -> ExpressionTaints.union(branches.stream()
                        .flatMap(branch -> branch.columns().stream().skip(i).limit(1))
                        .toList()))
                .toList());
        // Without DISTINCT, INTERSECT and EXCEPT count repeats too.
        if (union.operator().endsWith("DISTINCT")) {
            rows.distinct();
        }
        return rows.finish();
    }

    private StaleRowState join(Join join) {
        StaleRowState left = rowsOf(join.left());
        StaleRowState right = rowsOf(join.right());
        StaleRowState rows = together(List.of(left, right));
        String strictness = join.strictness();
        boolean preserved = join.kind().equals("FULL") || join.kind().equals(left.repeats() ? "LEFT" : "RIGHT");
        if (preserved && !strictness.equals("SEMI")) {
            rows.dependOn(ExpressionTaints.union(values.each(join.expressions(), rows)));
        } else {
            filter(join.expressions(), rows);
        }
        boolean takesOne = strictness.matches("ANY|SEMI|ANTI") || (strictness.equals("ASOF") && right.repeats());
        if (takesOne && !preserved) {
            rows.keepFirst();
        }
        return rows;
    }

    private StaleRowState arrayJoin(ArrayJoin join) {
        StaleRowState rows = together(List.of(rowsOf(join.input())));
        Set<ValueTaint> arrays = ExpressionTaints.union(values.each(join.expressions(), rows));
        values.define(join, column -> arrays);
        rows.dependOn(arrays);
        return rows;
    }

    private StaleRowState table(TableScan scan) {
        StaleRowState rows = together(List.of());
        if (scan.id() == suspect.id()) {
            rows.addOutdated();
            values.define(scan, suspectTable::taints);
        } else if (versioned.behind(scan).contains(suspectTable)) {
            values.define(
                    scan,
                    column -> suspectTable.taints(column).contains(ValueTaint.VERSION)
                            ? Set.of(ValueTaint.LATEST, ValueTaint.VERSION)
                            : Set.of());
        }
        return rows;
    }

    private StaleRowState together(List<StaleRowState> parts) {
        StaleRowState rows = new StaleRowState(!suspectTable.deletion().isEmpty());
        parts.forEach(rows::add);
        return rows;
    }
}
