package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.tree.TreeNode;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Works out the marks of the expressions in one query tree. */
final class ExpressionTaints {
    private static final Set<ValueTaint> CONTAGIOUS = Set.of(ValueTaint.STALE, ValueTaint.WRONG, ValueTaint.DELETION);
    private static final Pattern IN = Pattern.compile("in|(global)?([nN]ot)?([nN]ull)?In(IgnoreSet)?");
    private static final Pattern CONVERSION = Pattern.compile(
            "(?i)_?CAST|toNullable|assumeNotNull|materialize|to(U?Int|Float|Decimal)\\d+|toDateTime64|toUnixTimestamp.*");
    private static final Pattern NULLABLE = Pattern.compile("(LowCardinality\\()?Nullable\\(");
    private static final Pattern RANKING = Pattern.compile("(?i)row_number|rank|dense_?rank");

    private final Function<TreeNode, StaleRowState> subqueries;
    private final Map<String, Function<TreeNode, Set<ValueTaint>>> columnsBySource = new HashMap<>();
    private final Map<String, Set<ValueTaint>> aggregated = new HashMap<>();

    ExpressionTaints(Function<TreeNode, StaleRowState> subqueries) {
        this.subqueries = subqueries;
    }

    static Set<ValueTaint> union(Collection<Set<ValueTaint>> values) {
        Set<ValueTaint> all = EnumSet.noneOf(ValueTaint.class);
        values.forEach(all::addAll);
        return all;
    }

    /** Says how to judge the columns that name this node as their source. */
    void define(TreeNode source, Function<TreeNode, Set<ValueTaint>> columns) {
        columnsBySource.put(source.id(), columns);
    }

    /** Judges an aggregate before the rows are grouped, and returns whether it sums by the sign. */
    boolean aggregate(TreeNode function, StaleRowState rows) {
        List<Set<ValueTaint>> arguments = each(function.under("ARGUMENTS"), rows);
        aggregated.put(function.id(), aggregateOf(function, arguments, rows));
        rows.heedDeletion(union(arguments));
        return AggregateTaints.sumsBySign(function.function(), arguments);
    }

    List<Set<ValueTaint>> each(List<TreeNode> nodes, StaleRowState rows) {
        return nodes.stream().map(node -> of(node, rows)).toList();
    }

    Set<ValueTaint> of(TreeNode node, StaleRowState rows) {
        if (node.isQuery()) {
            return valueOf(subqueries.apply(node));
        }
        if (node.kind().equals("COLUMN") && node.children().isEmpty()) {
            return rows.now(columnsBySource
                    .getOrDefault(node.get("source_id"), unknown -> Set.of())
                    .apply(node));
        }
        if (!node.kind().equals("FUNCTION")) {
            // An alias column, a folded constant, a lambda or a sort stands for what is below it.
            return union(each(node.items(), rows));
        }
        return switch (node.get("function_type")) {
            case "aggregate" -> aggregated.getOrDefault(node.id(), Set.of());
            case "window" -> window(node, rows);
            default -> ordinary(node, rows);
        };
    }

    /** Whether the condition holds for current rows alone, as {@code (id, ver) IN (SELECT id, max(ver) …)} does. */
    boolean picksCurrent(TreeNode condition, StaleRowState rows) {
        List<TreeNode> sides = condition.items();
        String function = condition.function();
        if (sides.size() != 2) {
            return false;
        }
        boolean equality = function.equals("equals") || condition.kind().equals("COLUMN");
        boolean membership = function.matches("in|globalIn|nullIn")
                && sides.get(0).function().equals("tuple");
        if (!equality && !membership && !function.matches("less(OrEquals)?")) {
            return false;
        }
        Set<ValueTaint> marks = union(each(sides, rows));
        if (marks.contains(ValueTaint.RANK)) {
            return sides.stream().anyMatch(side -> side.isNumber(function.equals("less") ? 2 : 1));
        }
        return (equality || membership)
                && marks.containsAll(Set.of(ValueTaint.STALE, ValueTaint.VERSION, ValueTaint.LATEST));
    }

    /** Whether the first changing value that these sorts go by is the version, descending. */
    boolean sortsNewestFirst(List<TreeNode> sorts, StaleRowState rows) {
        return sorts.stream()
                .filter(sort -> of(sort, rows).contains(ValueTaint.STALE))
                .limit(1)
                .anyMatch(sort -> of(sort, rows).contains(ValueTaint.VERSION)
                        && sort.get("sort_direction").equals("DESCENDING"));
    }

    private Set<ValueTaint> ordinary(TreeNode call, StaleRowState rows) {
        String function = call.function();
        List<TreeNode> nodes = call.under("ARGUMENTS");
        if (function.equals("exists")) {
            StaleRowState found = subqueries.apply(nodes.get(0));
            found.project(List.of());
            return contagious(asSet(found));
        }
        if (IN.matcher(function).matches()
                && (nodes.get(1).isQuery() || nodes.get(1).isTable())) {
            return contagious(union(List.of(of(nodes.get(0), rows), asSet(subqueries.apply(nodes.get(1))))));
        }
        List<Set<ValueTaint>> arguments = each(nodes, rows);
        Set<ValueTaint> marks = union(arguments);
        if (function.equals("minus")
                && isSumOfSign(nodes.get(0), arguments.get(0), "_1")
                && isSumOfSign(nodes.get(1), arguments.get(1), "_-1")) {
            return Set.of(ValueTaint.DELETION);
        }
        if (CONVERSION.matcher(function).matches()) {
            return marks;
        }
        if (function.equals("tuple")) {
            marks.removeAll(Set.of(ValueTaint.SIGNED, ValueTaint.RANK));
            return marks;
        }
        marks = contagious(marks);
        if (keepsSign(function, nodes, arguments)) {
            marks.add(ValueTaint.SIGNED);
        }
        return marks;
    }

    /** One half of {@code sumIf(x, sign = 1) - sumIf(x, sign = -1)}. */
    private static boolean isSumOfSign(TreeNode call, Set<ValueTaint> marks, String sign) {
        List<TreeNode> arguments = call.under("ARGUMENTS");
        return call.function().matches("sumIf|countIf")
                && marks.contains(ValueTaint.DELETION)
                && arguments.get(arguments.size() - 1).items().stream()
                        .anyMatch(side -> side.get("constant_value").endsWith(sign));
    }

    private static boolean keepsSign(String function, List<TreeNode> nodes, List<Set<ValueTaint>> arguments) {
        long signed = arguments.stream()
                .filter(marks -> marks.contains(ValueTaint.SIGNED))
                .count();
        return switch (function) {
            case "multiply", "divide", "negate" -> signed == 1;
            case "plus", "minus" -> signed == 2;
            case "if", "multiIf" ->
                arguments.get(0).contains(ValueTaint.DELETION)
                        // As in if(sign = 1, x, -x).
                        ? nodes.stream().skip(1).anyMatch(ExpressionTaints::isNegative)
                        : signed > 0;
            default -> false;
        };
    }

    private static boolean isNegative(TreeNode node) {
        return node.function().equals("negate") || node.get("constant_value").contains("_-");
    }

    private Set<ValueTaint> window(TreeNode call, StaleRowState rows) {
        TreeNode window = call.under("WINDOW").get(0);
        List<TreeNode> sorts = window.under("ORDER BY");
        List<Set<ValueTaint>> arguments = each(call.under("ARGUMENTS"), rows);
        if (!rows.repeats()) {
            return contagious(union(each(call.items(), rows)));
        }
        Set<ValueTaint> partition = union(each(window.under("PARTITION BY"), rows));
        if (rows.isFiltered() || partition.contains(ValueTaint.STALE) || partition.contains(ValueTaint.WRONG)) {
            return Set.of(ValueTaint.WRONG);
        }
        if (sorts.isEmpty()) {
            return aggregateOf(call, arguments, rows);
        }
        if (!sortsNewestFirst(sorts, rows)) {
            return Set.of(ValueTaint.WRONG);
        }
        if (RANKING.matcher(call.function()).matches()) {
            return Set.of(ValueTaint.STALE, ValueTaint.RANK);
        }
        Set<ValueTaint> first = contagious(union(arguments));
        first.remove(ValueTaint.STALE);
        return call.function().matches("(?i)first_value|any") && !skipsNull(call, arguments)
                ? first
                : Set.of(ValueTaint.WRONG);
    }

    private static Set<ValueTaint> aggregateOf(TreeNode call, List<Set<ValueTaint>> arguments, StaleRowState rows) {
        return rows.repeats() && AggregateTaints.isArgMax(call.function()) && skipsNull(call, arguments)
                ? Set.of(ValueTaint.WRONG)
                : AggregateTaints.of(call.function(), arguments, rows);
    }

    /** An aggregate passes over a current value that is NULL, and so gives an outdated one. */
    private static boolean skipsNull(TreeNode call, List<Set<ValueTaint>> arguments) {
        return arguments.get(0).contains(ValueTaint.STALE)
                && NULLABLE.matcher(call.under("ARGUMENTS").get(0).get("result_type"))
                        .lookingAt();
    }

    /** A set does not count its members. */
    private static Set<ValueTaint> asSet(StaleRowState rows) {
        rows.distinct();
        return valueOf(rows);
    }

    private static Set<ValueTaint> valueOf(StaleRowState rows) {
        Set<ValueTaint> marks = union(rows.columns());
        marks.remove(ValueTaint.DELETION);
        if (rows.areWrong()) {
            marks.add(ValueTaint.WRONG);
        }
        return marks;
    }

    private static Set<ValueTaint> contagious(Set<ValueTaint> marks) {
        Set<ValueTaint> kept = union(List.of(marks));
        kept.retainAll(CONTAGIOUS);
        return kept;
    }
}
