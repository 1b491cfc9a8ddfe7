package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.tree.TreeNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Follows the outdated rows of one read through a query tree, clause by clause. Every other read is taken to be right,
 * so the outcome says whether FINAL on this one could change the answer.
 */
final class StaleRowTracer {
    private final SourceResolver sources;
    private final TreeNode suspect;
    private final StaleSource.Versioned suspectTable;
    private final Map<TreeNode, StaleRowState> queries;
    private final ExpressionTaints values = new ExpressionTaints(this::rowsOf);

    StaleRowTracer(SourceResolver sources, TreeNode suspect, StaleSource.Versioned suspectTable) {
        this(sources, suspect, suspectTable, new HashMap<>());
    }

    private StaleRowTracer(
            SourceResolver sources,
            TreeNode suspect,
            StaleSource.Versioned suspectTable,
            Map<TreeNode, StaleRowState> queries) {
        this.queries = queries;
        this.sources = sources;
        this.suspect = suspect;
        this.suspectTable = suspectTable;
    }

    StaleRowState rowsOf(TreeNode node) {
        return switch (node.kind()) {
            case "QUERY", "UNION" -> query(node);
            case "TABLE", "TABLE_FUNCTION" -> table(node);
            case "JOIN" -> join(node);
            case "ARRAY_JOIN" -> arrayJoin(node);
            default -> together(node.items().stream().map(this::rowsOf).toList());
        };
    }

    /** Once each, or views that read a view twice would double the work at every level. */
    private StaleRowState query(TreeNode query) {
        StaleRowState rows = queries.get(query);
        if (rows == null) {
            rows = query.kind().equals("UNION") ? union(query) : select(query);
            queries.put(query, rows);
            values.define(query, byName(query, rows));
        }
        return rows;
    }

    private StaleRowState select(TreeNode query) {
        StaleRowState rows =
                together(query.under("JOIN TREE").stream().map(this::rowsOf).toList());
        filter(query.under("PREWHERE"), rows);
        filter(query.under("WHERE"), rows);
        group(query, rows);
        filter(query.under("HAVING"), rows);
        rows.project(values.each(query.under("PROJECTION"), rows));
        filter(query.under("QUALIFY"), rows);
        if (query.get("is_distinct").equals("1")) {
            rows.distinct();
        }
        List<TreeNode> sorts = query.under("ORDER BY");
        Set<ValueTaint> order = ExpressionTaints.union(values.each(sorts, rows));
        if (!sorts.isEmpty()) {
            boolean newestFirst = values.sortsNewestFirst(sorts, rows);
            rows.sort(newestFirst);
            if (order.contains(ValueTaint.WRONG)) {
                rows.spoil();
            }
            order = newestFirst ? Set.of() : order;
        }
        limit(query, "LIMIT BY LIMIT", "LIMIT BY OFFSET", order, query.under("LIMIT BY"), rows);
        if (query.under("LIMIT").stream().anyMatch(limit -> limit.isNumber(0))) {
            return together(List.of());
        }
        limit(query, "LIMIT", "OFFSET", order, List.of(), rows);
        return rows.finish();
    }

    private void filter(List<TreeNode> conditions, StaleRowState rows) {
        if (rows.repeats() && conjuncts(conditions).anyMatch(part -> values.picksCurrent(part, rows))) {
            // Judged first, as a rank is one only among all versions.
            conjuncts(conditions)
                    .filter(part -> values.picksCurrent(part, rows))
                    .filter(part -> values.of(part, rows).contains(ValueTaint.WRONG))
                    .forEach(part -> rows.spoil());
            rows.keepCurrent();
        }
        values.each(conditions, rows).forEach(rows::dependOn);
    }

    private static Stream<TreeNode> conjuncts(List<TreeNode> conditions) {
        return conditions.stream()
                .flatMap(part -> part.function().equals("and") ? conjuncts(part.items()) : Stream.of(part));
    }

    private void group(TreeNode query, StaleRowState rows) {
        List<TreeNode> keys = query.under("GROUP BY");
        List<TreeNode> aggregates = query.find(
                node -> node.get("function_type").equals("aggregate"), node -> node.isQuery() || node.isTable());
        if (keys.isEmpty() && aggregates.isEmpty()) {
            return;
        }
        values.each(keys, rows).forEach(rows::dependOn);
        boolean bySign = false;
        for (TreeNode aggregate : aggregates) {
            bySign |= values.aggregate(aggregate, rows);
        }
        rows.group(bySign);
    }

    /** Outdated rows use up any limit but 1. */
    private void limit(
            TreeNode query, String limit, String offset, Set<ValueTaint> order, List<TreeNode> by, StaleRowState rows) {
        boolean skips = query.under(offset).stream().anyMatch(count -> !count.isNumber(0));
        if (query.under(limit).isEmpty() && !skips) {
            return;
        }
        values.each(by, rows).forEach(rows::dependOn);
        boolean one = !skips && query.under(limit).get(0).isNumber(1);
        if (rows.repeats() && (!one || order.contains(ValueTaint.STALE))) {
            rows.spoil();
        }
        rows.keepFirst();
    }

    private StaleRowState union(TreeNode union) {
        List<StaleRowState> branches =
                union.under("QUERIES").stream().map(this::rowsOf).toList();
        StaleRowState rows = together(branches);
        List<List<Set<ValueTaint>>> columns =
                branches.stream().map(StaleRowState::columns).toList();
        int width = columns.stream().mapToInt(List::size).max().orElse(0);
        rows.project(IntStream.range(0, width)
                .mapToObj(i -> ExpressionTaints.union(columns.stream()
                        .flatMap(branch -> branch.stream().skip(i).limit(1))
                        .toList()))
                .toList());
        // Without DISTINCT, INTERSECT and EXCEPT count repeats too.
        if (union.get("union_mode").endsWith("DISTINCT")) {
            rows.distinct();
        }
        return rows.finish();
    }

    private StaleRowState join(TreeNode join) {
        StaleRowState left = rowsOf(join.under("LEFT TABLE EXPRESSION").get(0));
        StaleRowState right = rowsOf(join.under("RIGHT TABLE EXPRESSION").get(0));
        StaleRowState rows = together(List.of(left, right));
        String kind = join.get("kind");
        String strictness = join.get("strictness");
        boolean preserved = kind.equals("FULL") || kind.equals(left.repeats() ? "LEFT" : "RIGHT");
        List<TreeNode> conditions = join.under("JOIN EXPRESSION");
        if (preserved && !strictness.equals("SEMI")) {
            values.each(conditions, rows).forEach(rows::dependOn);
        } else {
            filter(conditions, rows);
        }
        boolean takesOne =
                strictness.matches("(?i)(RIGHT_?)?ANY|SEMI|ANTI") || (strictness.equals("ASOF") && right.repeats());
        if (takesOne && !preserved) {
            rows.keepFirst();
        }
        return rows;
    }

    private StaleRowState arrayJoin(TreeNode join) {
        StaleRowState rows =
                together(List.of(rowsOf(join.under("TABLE EXPRESSION").get(0))));
        Set<ValueTaint> arrays = ExpressionTaints.union(values.each(join.under("JOIN EXPRESSIONS"), rows));
        values.define(join, column -> arrays);
        rows.dependOn(arrays);
        return rows;
    }

    private StaleRowState table(TreeNode node) {
        StaleRowState rows = together(List.of());
        List<Function<TreeNode, Set<ValueTaint>>> columns = new ArrayList<>();
        for (StaleSource source : sources.of(node)) {
            if (source instanceof StaleSource.View view) {
                StaleRowState shown = new StaleRowTracer(sources, suspect, suspectTable, queries).rowsOf(view.select());
                rows.add(shown);
                columns.add(byName(view.select(), shown));
            } else if (source instanceof StaleSource.Versioned table) {
                boolean outdated = node.equals(suspect) && table.equals(suspectTable);
                if (outdated) {
                    rows.addOutdated();
                }
                columns.add(column -> stored(table, column, outdated));
            }
        }
        values.define(
                node,
                column -> ExpressionTaints.union(
                        columns.stream().map(source -> source.apply(column)).toList()));
        return rows;
    }

    private Set<ValueTaint> stored(StaleSource.Versioned table, TreeNode column, boolean outdated) {
        Set<ValueTaint> marks = table.marks(column.get("column_name", "result_type"), column.get("result_type"));
        if (outdated) {
            return marks;
        }
        return table.equals(suspectTable) && marks.contains(ValueTaint.VERSION)
                ? Set.of(ValueTaint.LATEST, ValueTaint.VERSION)
                : Set.of();
    }

    /** The tree gives a subquery's columns as lines of name and type. A column that is not found may be any of them. */
    private static Function<TreeNode, Set<ValueTaint>> byName(TreeNode query, StaleRowState rows) {
        TreeNode first = query;
        while (first.kind().equals("UNION")) {
            first = first.under("QUERIES").get(0);
        }
        List<TreeNode> names =
                first.heading("PROJECTION COLUMNS").map(TreeNode::children).orElse(List.of());
        List<Set<ValueTaint>> columns = rows.columns();
        return column -> {
            String name = column.get("column_name", "result_type") + " ";
            // A name may hold a space, so the line with the fewest after it is the one meant.
            return IntStream.range(0, Math.min(names.size(), columns.size()))
                    .filter(i -> names.get(i).line().startsWith(name))
                    .boxed()
                    .min(Comparator.comparing(i -> StringUtils.countMatches(
                            StringUtils.substringBefore(names.get(i).line().substring(name.length()), '('), ' ')))
                    .map(columns::get)
                    .orElseGet(() -> ExpressionTaints.union(columns));
        };
    }

    private StaleRowState together(List<StaleRowState> parts) {
        StaleRowState rows = new StaleRowState(!suspectTable.deletion().isEmpty());
        parts.forEach(rows::add);
        return rows;
    }
}
