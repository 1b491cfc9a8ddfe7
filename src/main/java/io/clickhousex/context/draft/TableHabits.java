package io.clickhousex.context.draft;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How the logged queries use one table: what they join it to, and the filters that nearly all of them have. */
final class TableHabits {
    private static final double NEARLY_ALL = 0.8;
    private static final int LEAST_RUNS = 5;
    private static final Map<String, String> OPERATORS = Map.of(
            "equals",
            "=",
            "notEquals",
            "!=",
            "in",
            "IN",
            "notIn",
            "NOT IN",
            "greater",
            ">",
            "greaterOrEquals",
            ">=",
            "less",
            "<",
            "lessOrEquals",
            "<=");

    /** A value is a category, and so nobody's data, if its column has few values and many rows hold it. */
    private static final String IS_CATEGORY = """
        SELECT count() <= 12 AND countIf(has({values:Array(String)}, draft_value) AND holders >= 20) = length({values:Array(String)}) AS common
        FROM (SELECT draft_value, count() AS holders FROM (SELECT ifNull(toString(%s), '') AS draft_value FROM %s LIMIT 100000) GROUP BY draft_value)""";

    /** The value is empty for a test that takes none. */
    private record ColumnTest(ColumnRef column, String operator, Optional<Constant> value) {
        String text() {
            return SqlQuoting.name(column.name()) + " " + operator
                    + value.map(constant -> " " + constant.literal().replaceFirst("^tuple", ""))
                            .orElse("");
        }

        List<String> literals() {
            return value.map(constant -> constant.texts().isEmpty() ? List.of(constant.literal()) : constant.texts())
                    .orElse(List.of());
        }
    }

    private final Gateway gateway;
    private final TableName table;
    private final List<LoggedQuery> readers;

    TableHabits(Gateway gateway, TableName table, List<LoggedQuery> log) {
        this.gateway = gateway;
        this.table = table;
        readers = log.stream()
                .filter(query ->
                        query.tables().stream().anyMatch(read -> read.name().equals(table)))
                .toList();
    }

    long runs() {
        return readers.stream().mapToLong(LoggedQuery::runs).sum();
    }

    /** Each condition with its number of runs, the commonest first. */
    List<Map.Entry<String, Long>> joins() {
        Map<String, Long> runs = new TreeMap<>();
        readers.forEach(query -> query.tree()
                .ifPresent(tree -> tree.all(Join.class)
                        .map(join -> keysOf(tree, join))
                        .filter(keys -> !keys.isEmpty())
                        .distinct()
                        .forEach(keys -> runs.merge(keys, query.runs(), Long::sum))));
        return runs.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(5)
                .toList();
    }

    /** A value is kept only where it is always the same, and a category. Any other becomes a placeholder. */
    List<String> filters() {
        Map<String, Double> runsByColumn = new TreeMap<>();
        Map<String, Double> runsByText = new HashMap<>();
        Map<String, ColumnTest> tests = new TreeMap<>();
        for (LoggedQuery query : readers) {
            Map<String, ColumnTest> own = query.tree().stream()
                    .flatMap(this::testsOf)
                    .collect(toMap(ColumnTest::text, test -> test, (first, second) -> first));
            own.values().stream()
                    .map(test -> test.column().name())
                    .distinct()
                    .forEach(name -> runsByColumn.merge(name, (double) query.runs(), Double::sum));
            own.forEach((text, test) -> runsByText.merge(
                    text,
                    test.literals().stream()
                            .filter(literal -> !literal.matches("true|false|0|1|"))
                            .mapToDouble(query::runsWith)
                            .min()
                            .orElse((double) query.runs()),
                    Double::sum));
            tests.putAll(own);
        }
        double enough = Math.max(LEAST_RUNS, NEARLY_ALL * runs());
        return runsByColumn.keySet().stream()
                .filter(name -> runsByColumn.getOrDefault(name, 0.0) >= enough)
                .flatMap(name -> tests.values().stream()
                        .filter(test -> test.column().name().equals(name))
                        .max(Comparator.comparing(test -> runsByText.getOrDefault(test.text(), 0.0)))
                        .stream())
                .map(test -> test.value().isEmpty()
                                || (runsByText.getOrDefault(test.text(), 0.0) >= enough && isCategory(test))
                        ? test.text()
                        : withPlaceholder(test))
                .toList();
    }

    private static String withPlaceholder(ColumnTest test) {
        String type = LiteralRemover.parameterType(test.column().type());
        return SqlQuoting.name(test.column().name()) + " " + test.operator() + " {value:"
                + (test.operator().endsWith("IN") ? "Array(" + type + ")" : type) + "}";
    }

    private boolean isCategory(ColumnTest test) {
        if (test.literals().stream().allMatch(literal -> literal.matches("true|false|0|1|"))) {
            return true;
        }
        if (test.column().type().isTemporal()) {
            return false;
        }
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            return CatalogRow.all(
                                    call,
                                    IS_CATEGORY.formatted(
                                            SqlQuoting.identifier(test.column().name()), table),
                                    Map.of("values", test.literals()))
                            .get(0)
                            .number("common")
                    == 1;
        } catch (UserException unknown) {
            return false;
        }
    }

    private Stream<ColumnTest> testsOf(QueryTree tree) {
        return tree.selects()
                .flatMap(select -> select.filters().stream())
                .flatMap(condition -> testOf(tree, condition).stream());
    }

    private Optional<ColumnTest> testOf(QueryTree tree, Expression condition) {
        if (condition.calls("is(Not)?Null|not")) {
            String operator = condition.calls("not") ? "= 0" : condition.calls("isNull") ? "IS NULL" : "IS NOT NULL";
            return ownColumn(tree, condition.argument(0))
                    .map(column -> new ColumnTest(column, operator, Optional.empty()));
        }
        return ownColumn(tree, condition)
                .map(flag -> new ColumnTest(flag, "!= 0", Optional.<Constant>empty()))
                .or(() -> Comparison.of(condition)
                        .filter(test -> OPERATORS.containsKey(condition.function())
                                && (condition.argument(0).equals(test.value()) || condition.calls("(not)?equals")))
                        .flatMap(test -> ownColumn(tree, test.value())
                                .map(column -> new ColumnTest(
                                        column,
                                        OPERATORS.getOrDefault(condition.function(), ""),
                                        Optional.of(test.constant())))));
    }

    private Optional<ColumnRef> ownColumn(QueryTree tree, Expression value) {
        return tableOf(tree, value).filter(table::equals).map(same -> (ColumnRef) tree.origin(value));
    }

    /** The equalities between stored columns, with this table's side first. Empty if the join has none of this table. */
    private String keysOf(QueryTree tree, Join join) {
        return join.expressions().stream()
                .flatMap(Expression::conjuncts)
                .filter(condition -> condition.calls("equals")
                        && condition.arguments().stream()
                                .allMatch(side -> tableOf(tree, side).isPresent()))
                .flatMap(equality -> IntStream.of(0, 1)
                        .filter(side -> ownColumn(tree, equality.argument(side)).isPresent())
                        .limit(1)
                        .mapToObj(side -> fullName(tree, equality.argument(side)) + " = "
                                + fullName(tree, equality.argument(1 - side))))
                .sorted()
                .collect(joining(" AND "));
    }

    private static String fullName(QueryTree tree, Expression stored) {
        return tableOf(tree, stored).orElseThrow() + "." + SqlQuoting.name(((ColumnRef) tree.origin(stored)).name());
    }

    private static Optional<TableName> tableOf(QueryTree tree, Expression value) {
        return tree.origin(value) instanceof ColumnRef column
                ? tree.sourceOf(column).flatMap(tree::tableOf).map(TableInfo::name)
                : Optional.empty();
    }
}
