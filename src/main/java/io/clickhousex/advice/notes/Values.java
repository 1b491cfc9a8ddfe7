package io.clickhousex.advice.notes;

import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Works out the marks of the expressions in one query tree. */
final class Values {
    private static final Set<Mark> CONTAGIOUS = Set.of(Mark.STALE, Mark.WRONG, Mark.DELETION);
    private static final Pattern IN = Pattern.compile("in|(global)?([nN]ot)?([nN]ull)?In(IgnoreSet)?");
    private static final Pattern CONVERSION = Pattern.compile(
            "(?i)_?CAST|toNullable|assumeNotNull|materialize|to(U?Int|Float|Decimal)\\d+|toDateTime64|toUnixTimestamp.*");
    private static final Pattern NULLABLE = Pattern.compile("(LowCardinality\\()?Nullable\\(");
    private static final Pattern RANKING = Pattern.compile("(?i)row_number|rank|dense_?rank");

    private final Function<TreeNode, Rows> subqueries;
    private final Map<String, Function<TreeNode, Set<Mark>>> columnsBySource = new HashMap<>();
    private final Map<String, Set<Mark>> aggregated = new HashMap<>();

    Values(Function<TreeNode, Rows> subqueries) {
        this.subqueries = subqueries;
    }

    static Set<Mark> union(Collection<Set<Mark>> values) {
        Set<Mark> all = EnumSet.noneOf(Mark.class);
        values.forEach(all::addAll);
        return all;
    }

    /** Says how to judge the columns that name this node as their source. */
    void define(TreeNode source, Function<TreeNode, Set<Mark>> columns) {
        columnsBySource.put(source.id(), columns);
    }

    /** Judges an aggregate before the rows are grouped, and returns whether it sums by the sign. */
    boolean aggregate(TreeNode function, Rows rows) {
        List<Set<Mark>> arguments = each(function.under("ARGUMENTS"), rows);
        aggregated.put(function.id(), aggregateOf(function, arguments, rows));
        rows.heedDeletion(union(arguments));
        return Aggregates.sumsBySign(function.function(), arguments);
    }

    List<Set<Mark>> each(List<TreeNode> nodes, Rows rows) {
        return nodes.stream().map(node -> of(node, rows)).toList();
    }

    Set<Mark> of(TreeNode node, Rows rows) {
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
    boolean picksCurrent(TreeNode condition, Rows rows) {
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
        Set<Mark> marks = union(each(sides, rows));
        if (marks.contains(Mark.RANK)) {
            return sides.stream().anyMatch(side -> side.isNumber(function.equals("less") ? 2 : 1));
        }
        return (equality || membership) && marks.containsAll(Set.of(Mark.STALE, Mark.VERSION, Mark.LATEST));
    }

    /** Whether the first changing value that these sorts go by is the version, descending. */
    boolean sortsNewestFirst(List<TreeNode> sorts, Rows rows) {
        return sorts.stream()
                .filter(sort -> of(sort, rows).contains(Mark.STALE))
                .limit(1)
                .anyMatch(sort -> of(sort, rows).contains(Mark.VERSION)
                        && sort.get("sort_direction").equals("DESCENDING"));
    }

    private Set<Mark> ordinary(TreeNode call, Rows rows) {
        String function = call.function();
        List<TreeNode> nodes = call.under("ARGUMENTS");
        if (function.equals("exists")) {
            Rows found = subqueries.apply(nodes.get(0));
            found.project(List.of());
            return contagious(asSet(found));
        }
        if (IN.matcher(function).matches()
                && (nodes.get(1).isQuery() || nodes.get(1).isTable())) {
            return contagious(union(List.of(of(nodes.get(0), rows), asSet(subqueries.apply(nodes.get(1))))));
        }
        List<Set<Mark>> arguments = each(nodes, rows);
        Set<Mark> marks = union(arguments);
        if (function.equals("minus")
                && isSumOfSign(nodes.get(0), arguments.get(0), "_1")
                && isSumOfSign(nodes.get(1), arguments.get(1), "_-1")) {
            return Set.of(Mark.DELETION);
        }
        if (CONVERSION.matcher(function).matches()) {
            return marks;
        }
        if (function.equals("tuple")) {
            marks.removeAll(Set.of(Mark.SIGNED, Mark.RANK));
            return marks;
        }
        marks = contagious(marks);
        if (keepsSign(function, nodes, arguments)) {
            marks.add(Mark.SIGNED);
        }
        return marks;
    }

    /** One half of {@code sumIf(x, sign = 1) - sumIf(x, sign = -1)}. */
    private static boolean isSumOfSign(TreeNode call, Set<Mark> marks, String sign) {
        List<TreeNode> arguments = call.under("ARGUMENTS");
        return call.function().matches("sumIf|countIf")
                && marks.contains(Mark.DELETION)
                && arguments.get(arguments.size() - 1).items().stream()
                        .anyMatch(side -> side.get("constant_value").endsWith(sign));
    }

    private static boolean keepsSign(String function, List<TreeNode> nodes, List<Set<Mark>> arguments) {
        long signed =
                arguments.stream().filter(marks -> marks.contains(Mark.SIGNED)).count();
        return switch (function) {
            case "multiply", "divide", "negate" -> signed == 1;
            case "plus", "minus" -> signed == 2;
            case "if", "multiIf" ->
                arguments.get(0).contains(Mark.DELETION)
                        // As in if(sign = 1, x, -x).
                        ? nodes.stream().skip(1).anyMatch(Values::isNegative)
                        : signed > 0;
            default -> false;
        };
    }

    private static boolean isNegative(TreeNode node) {
        return node.function().equals("negate") || node.get("constant_value").contains("_-");
    }

    private Set<Mark> window(TreeNode call, Rows rows) {
        TreeNode window = call.under("WINDOW").get(0);
        List<TreeNode> sorts = window.under("ORDER BY");
        List<Set<Mark>> arguments = each(call.under("ARGUMENTS"), rows);
        if (!rows.repeats()) {
            return contagious(union(each(call.items(), rows)));
        }
        Set<Mark> partition = union(each(window.under("PARTITION BY"), rows));
        if (rows.isFiltered() || partition.contains(Mark.STALE) || partition.contains(Mark.WRONG)) {
            return Set.of(Mark.WRONG);
        }
        if (sorts.isEmpty()) {
            return aggregateOf(call, arguments, rows);
        }
        if (!sortsNewestFirst(sorts, rows)) {
            return Set.of(Mark.WRONG);
        }
        if (RANKING.matcher(call.function()).matches()) {
            return Set.of(Mark.STALE, Mark.RANK);
        }
        Set<Mark> first = contagious(union(arguments));
        first.remove(Mark.STALE);
        return call.function().matches("(?i)first_value|any") && !skipsNull(call, arguments)
                ? first
                : Set.of(Mark.WRONG);
    }

    private static Set<Mark> aggregateOf(TreeNode call, List<Set<Mark>> arguments, Rows rows) {
        return rows.repeats() && Aggregates.isArgMax(call.function()) && skipsNull(call, arguments)
                ? Set.of(Mark.WRONG)
                : Aggregates.of(call.function(), arguments, rows);
    }

    /** An aggregate passes over a current value that is NULL, and so gives an outdated one. */
    private static boolean skipsNull(TreeNode call, List<Set<Mark>> arguments) {
        return arguments.get(0).contains(Mark.STALE)
                && NULLABLE.matcher(call.under("ARGUMENTS").get(0).get("result_type"))
                        .lookingAt();
    }

    /** A set does not count its members. */
    private static Set<Mark> asSet(Rows rows) {
        rows.distinct();
        return valueOf(rows);
    }

    private static Set<Mark> valueOf(Rows rows) {
        Set<Mark> marks = union(rows.columns());
        marks.remove(Mark.DELETION);
        if (rows.areWrong()) {
            marks.add(Mark.WRONG);
        }
        return marks;
    }

    private static Set<Mark> contagious(Set<Mark> marks) {
        Set<Mark> kept = union(List.of(marks));
        kept.retainAll(CONTAGIOUS);
        return kept;
    }
}
