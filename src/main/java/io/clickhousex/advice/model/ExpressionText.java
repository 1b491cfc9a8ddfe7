package io.clickhousex.advice.model;

import static java.util.stream.Collectors.joining;

import io.clickhousex.sql.lex.SqlQuoting;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** An expression much as its author wrote it. The tree has lost the aliases of tables, so columns stand alone. */
final class ExpressionText {
    private static final Map<String, String> OPERATORS = Map.ofEntries(
            Map.entry("equals", "="),
            Map.entry("notEquals", "!="),
            Map.entry("less", "<"),
            Map.entry("lessOrEquals", "<="),
            Map.entry("greater", ">"),
            Map.entry("greaterOrEquals", ">="),
            Map.entry("plus", "+"),
            Map.entry("minus", "-"),
            Map.entry("multiply", "*"),
            Map.entry("divide", "/"),
            Map.entry("and", "AND"),
            Map.entry("or", "OR"),
            Map.entry("in", "IN"),
            Map.entry("notIn", "NOT IN"),
            Map.entry("like", "LIKE"),
            Map.entry("notLike", "NOT LIKE"),
            Map.entry("ilike", "ILIKE"),
            Map.entry("notILike", "NOT ILIKE"));

    private ExpressionText() {}

    static String of(Expression expression) {
        if (expression instanceof ColumnRef column) {
            String qualifier = column.qualifier().isEmpty() ? "" : SqlQuoting.name(column.qualifier()) + ".";
            return column.name().startsWith("__array_join")
                    ? "the element"
                    : qualifier
                            + (column.name().matches("[\\w.]+|\\w+\\(.*")
                                    ? column.name()
                                    : SqlQuoting.identifier(column.name()));
        }
        if (expression instanceof Constant constant) {
            return constant.folded()
                    .map(ExpressionText::of)
                    .orElse(constant.literal().replaceFirst("^tuple", ""));
        }
        if (expression instanceof SqlFragment fragment) {
            return fragment.template()
                    .formatted(fragment.arguments().stream()
                            .map(ExpressionText::of)
                            .toArray());
        }
        if (expression instanceof Lambda lambda) {
            return list(lambda.parameters()) + " -> " + of(lambda.body());
        }
        return expression instanceof FunctionCall call ? call(call) : "(…)";
    }

    private static String call(FunctionCall call) {
        String operator = OPERATORS.get(call.function());
        if (operator != null) {
            return call.arguments().stream()
                    .map(side -> binding(side) <= binding(call) && binding(side) > 0 ? "(" + of(side) + ")" : of(side))
                    .collect(joining(" " + operator + " "));
        }
        return switch (call.function()) {
            case "isNull" -> of(call.argument(0)) + " IS NULL";
            case "isNotNull" -> of(call.argument(0)) + " IS NOT NULL";
            case "anyLast" -> (call.window().isPresent() ? "last_value" : "anyLast") + list(call.arguments());
            case "arrayElement" -> of(call.argument(0)) + "[" + of(call.argument(1)) + "]";
            // The engine wraps a typed parameter in it, and gives a date as its number.
            case "_CAST" ->
                call.type().is("Date", "Date32")
                                && call.argument(0) instanceof Constant day
                                && day.literal().matches("-?\\d+")
                        ? "'" + LocalDate.ofEpochDay(Long.parseLong(day.literal())) + "'"
                        : of(call.argument(0));
            default ->
                call.function() + (call.parameters().isEmpty() ? "" : list(call.parameters())) + list(call.arguments());
        };
    }

    /** Higher binds tighter, and 0 is no operator. */
    private static int binding(Expression expression) {
        return switch (expression.function()) {
            case "or", "and" -> 1;
            case "plus", "minus" -> 3;
            case "multiply", "divide" -> 4;
            default -> OPERATORS.containsKey(expression.function()) ? 2 : 0;
        };
    }

    private static String list(List<Expression> items) {
        return items.stream().map(ExpressionText::of).collect(joining(", ", "(", ")"));
    }
}
