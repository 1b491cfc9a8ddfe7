package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.SortKey;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.WindowSpec;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Works out the taints of the expressions in one query tree. */
final class ExpressionTaints {
    private static final Set<ValueTaint> CONTAGIOUS = Set.of(ValueTaint.STALE, ValueTaint.WRONG, ValueTaint.DELETION);
    private static final Pattern IN = Pattern.compile("in|(global)?([nN]ot)?([nN]ull)?In(IgnoreSet)?");
    private static final Pattern CONVERSION = Pattern.compile(
            "(?i)_?CAST|toNullable|assumeNotNull|materialize|to(U?Int|Float|Decimal)\\d+|toDateTime64|toUnixTimestamp.*");

    private static final Pattern RANKING = Pattern.compile("(?i)row_number|rank|dense_?rank");

    private final Function<Relation, StaleRowState> subqueries;
    private final Map<Integer, Function<ColumnRef, Set<ValueTaint>>> columnsBySource = new HashMap<>();
    private final Map<Expression, Set<ValueTaint>> aggregated = new HashMap<>();

    ExpressionTaints(Function<Relation, StaleRowState> subqueries) {
        this.subqueries = subqueries;
    }

    static Set<ValueTaint> union(Collection<Set<ValueTaint>> values) {
        Set<ValueTaint> all = EnumSet.noneOf(ValueTaint.class);
        values.forEach(all::addAll);
        return all;
    }

    /** Says how to judge the columns that name this relation as their source. */
    void define(Relation source, Function<ColumnRef, Set<ValueTaint>> columns) {
        columnsBySource.put(source.id(), columns);
    }

    /** Judges an aggregate before the rows are grouped, and returns whether it sums by the sign. */
    boolean aggregate(FunctionCall function, StaleRowState rows) {
        List<Set<ValueTaint>> arguments = each(function.arguments(), rows);
        aggregated.put(function, aggregateOf(function, arguments, rows));
        rows.heedDeletion(union(arguments));
        return AggregateTaints.sumsBySign(function.function(), arguments, rows);
    }

    List<Set<ValueTaint>> each(List<Expression> nodes, StaleRowState rows) {
        return nodes.stream().map(node -> of(node, rows)).toList();
    }

    Set<ValueTaint> of(Expression node, StaleRowState rows) {
        if (node instanceof Subquery subquery) {
            return valueOf(subqueries.apply(subquery.relation()));
        }
        if (node instanceof ColumnRef column) {
            return column.definition().isPresent()
                    ? of(column.definition().get(), rows)
                    : rows.now(columnsBySource
                            .getOrDefault(column.source(), unknown -> Set.of())
                            .apply(column));
        }
        if (node instanceof FunctionCall call) {
            return call.isAggregate()
                    ? aggregated.getOrDefault(call, Set.of())
                    : call.window().isPresent() ? window(call, rows) : ordinary(call, rows);
        }
        return node instanceof Lambda lambda ? of(lambda.body(), rows) : Set.of();
    }

    /** Whether the condition holds for current rows alone, as {@code (id, ver) IN (SELECT id, max(ver) …)} does. */
    boolean picksCurrent(Expression condition, StaleRowState rows) {
        List<Expression> sides = condition.arguments();
        String function = condition.function();
        if (sides.size() != 2) {
            return false;
        }
        boolean equality = function.equals("equals");
        boolean membership = function.matches("in|globalIn|nullIn")
                && sides.get(0).function().equals("tuple");
        if (!equality && !membership && !function.matches("less(OrEquals)?")) {
            return false;
        }
        Set<ValueTaint> taints = union(each(sides, rows));
        if (taints.contains(ValueTaint.RANK)) {
            return sides.stream().anyMatch(side -> side.isNumber(function.equals("less") ? 2 : 1));
        }
        return (equality || membership)
                && taints.containsAll(Set.of(ValueTaint.STALE, ValueTaint.VERSION, ValueTaint.LATEST));
    }

    /** Whether the first changing value that these sorts go by is the version, descending. */
    boolean sortsNewestFirst(List<SortKey> sorts, StaleRowState rows) {
        return sorts.stream()
                .filter(sort -> of(sort.value(), rows).contains(ValueTaint.STALE))
                .limit(1)
                .anyMatch(sort -> of(sort.value(), rows).contains(ValueTaint.VERSION) && sort.descending());
    }

    private Set<ValueTaint> ordinary(Expression call, StaleRowState rows) {
        String function = call.function();
        List<Expression> nodes = call.arguments();
        if (function.equals("exists") && nodes.get(0) instanceof Subquery subquery) {
            StaleRowState found = subqueries.apply(subquery.relation());
            found.project(List.of());
            return contagious(asSet(found));
        }
        if (IN.matcher(function).matches() && nodes.get(1) instanceof Subquery set) {
            return contagious(union(List.of(of(nodes.get(0), rows), asSet(subqueries.apply(set.relation())))));
        }
        List<Set<ValueTaint>> arguments = each(nodes, rows);
        Set<ValueTaint> taints = union(arguments);
        if (function.equals("minus")
                && isSumOfSign(nodes.get(0), arguments.get(0), 1)
                && isSumOfSign(nodes.get(1), arguments.get(1), -1)) {
            return Set.of(ValueTaint.DELETION);
        }
        if (CONVERSION.matcher(function).matches()) {
            return taints;
        }
        if (function.equals("tuple")) {
            taints.removeAll(Set.of(ValueTaint.SIGNED, ValueTaint.RANK));
            return taints;
        }
        taints = contagious(taints);
        if (keepsSign(function, nodes, arguments)) {
            taints.add(ValueTaint.SIGNED);
        }
        return taints;
    }

    /** One half of {@code sumIf(x, sign = 1) - sumIf(x, sign = -1)}. */
    private static boolean isSumOfSign(Expression call, Set<ValueTaint> taints, int sign) {
        List<Expression> arguments = call.arguments();
        return call.function().matches("sumIf|countIf")
                && taints.contains(ValueTaint.DELETION)
                && arguments.get(arguments.size() - 1).arguments().stream().anyMatch(side -> side.isNumber(sign));
    }

    private static boolean keepsSign(String function, List<Expression> nodes, List<Set<ValueTaint>> arguments) {
        long signed = arguments.stream()
                .filter(taints -> taints.contains(ValueTaint.SIGNED))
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

    private static boolean isNegative(Expression node) {
        return node.function().equals("negate")
                || (node instanceof Constant constant && constant.literal().startsWith("-"));
    }

    private Set<ValueTaint> window(FunctionCall call, StaleRowState rows) {
        WindowSpec window = call.window().orElseThrow();
        List<SortKey> sorts = window.order();
        List<Set<ValueTaint>> arguments = each(call.arguments(), rows);
        if (!rows.repeats()) {
            return contagious(union(each(call.parts(), rows)));
        }
        Set<ValueTaint> partition = union(each(window.partition(), rows));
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

    private static Set<ValueTaint> aggregateOf(Expression call, List<Set<ValueTaint>> arguments, StaleRowState rows) {
        return rows.repeats() && AggregateTaints.isArgMax(call.function()) && skipsNull(call, arguments)
                ? Set.of(ValueTaint.WRONG)
                : AggregateTaints.of(call.function(), arguments, rows);
    }

    /** An aggregate passes over a current value that is NULL, and so gives an outdated one. */
    private static boolean skipsNull(Expression call, List<Set<ValueTaint>> arguments) {
        return arguments.get(0).contains(ValueTaint.STALE)
                && call.argument(0).type().isNullable();
    }

    /** A set does not count its members. */
    private static Set<ValueTaint> asSet(StaleRowState rows) {
        rows.distinct();
        return valueOf(rows);
    }

    private static Set<ValueTaint> valueOf(StaleRowState rows) {
        Set<ValueTaint> taints = union(rows.columns());
        taints.remove(ValueTaint.DELETION);
        if (rows.areWrong()) {
            taints.add(ValueTaint.WRONG);
        }
        return taints;
    }

    private static Set<ValueTaint> contagious(Set<ValueTaint> taints) {
        Set<ValueTaint> kept = union(List.of(taints));
        kept.retainAll(CONTAGIOUS);
        return kept;
    }
}
