package io.clickhousex.advice.check;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A call that is right only if a missing value is NULL, where ClickHouse gives 0, '' or 1970 in its place.
 *
 * @param origin the expression that may be missing, in the select that computes it
 */
public record NullAssumption(Select select, FunctionCall use, Expression origin) {
    /** Of a query that may have one. */
    public static final String WORDS =
            "null|is(not)?null|ifnull|coalesce|nvl|count \\( [^*)]\\S*|count\\w+|(uniq|avg|min|max|median|quantile|argmin|group\\w+array|grouparray|stddev|var)\\w*|\\w*_?diff|age|[<>]=?";

    private static final String SHOWN = "shown";
    private static final String TESTS = "is(Not)?Null|ifNull|coalesce";
    private static final String AGGREGATES = "(count|uniq|avg|min|median|quantile|stddev|var|group(Uniq)?Array).*";

    /** These decide for themselves what becomes of a missing value. */
    private static final String OPAQUE =
            "if|multiIf|case.*|transform|ifNull|coalesce|nullIf|firstNonDefault|is(Not)?Null|.*OrNull|and|or|not|tuple|array"
                    + "|(not)?(equals|in|empty|i?like)|(less|greater)(OrEquals)?|greatest|length.*";

    /** The tests for NULL come first. */
    public static List<NullAssumption> in(QueryTree tree, Predicate<Expression> mayBeMissing) {
        return tree.calls().stream()
                .flatMap(site -> assumedNull(site.call())
                        .flatMap(value ->
                                origins(tree, value, mayBeMissing, site.call().calls(TESTS)))
                        .map(origin -> new NullAssumption(site.select(), site.call(), origin)))
                .distinct()
                .sorted(Comparator.comparing(assumption -> !assumption.isTest()))
                .toList();
    }

    /** For a value that a result shows as it is. */
    public static NullAssumption ofShown(Select select, Expression value, Expression origin) {
        return new NullAssumption(select, FunctionCall.plain(SHOWN, value), origin);
    }

    public boolean isShown() {
        return use.function().equals(SHOWN);
    }

    public boolean isTest() {
        return use.calls(TESTS);
    }

    /** What goes wrong, to follow "so", given how to name the call. */
    public String harm(String call) {
        if (isShown()) {
            return "they pass for rows with that value";
        }
        if (use.calls("is(Not)?Null")) {
            return use.calls("isNull") ? "IS NULL finds none" : "IS NOT NULL keeps them";
        }
        return isTest() ? use.function() + " does not replace it" : call + " takes them in";
    }

    /** How the result changes if the origin is this, which is NULL where the value is missing. */
    public ResultChange change(CheckedQuery query, Function<SqlWriter, Expression> nullable) {
        Expression replaced = use.contains(origin) && !isShown() ? use : origin;
        return ResultChange.of(
                query,
                sql -> sql.replacing(replaced, replaced.replace(origin, nullable.apply(sql))),
                ResultChange.EXACT);
    }

    private static Stream<Expression> assumedNull(FunctionCall call) {
        if (call.arguments().isEmpty()) {
            return Stream.empty();
        }
        Expression first = call.argument(0);
        if (call.isAggregate() || call.window().isPresent()) {
            return call.calls("argMin.*")
                    ? Stream.of(call.argument(1))
                    : Stream.of(first)
                            .filter(value -> call.calls(AGGREGATES)
                                    || (call.calls("max.*") && value.type().isTemporal()));
        }
        if (call.calls("\\w*_?diff|age|minus")) {
            return call.arguments().stream().filter(value -> value.type().isTemporal());
        }
        if (call.calls(TESTS)) {
            return Stream.of(first)
                    .filter(value -> call.arguments().size() == 1
                            || !(call.argument(1) instanceof Constant other && other.isDefault()));
        }
        return Comparison.of(call)
                .filter(test -> test.isUpperBound()
                        && !test.constant().isDefault()
                        && !test.constant().isNumber(1))
                .map(Comparison::value)
                .stream();
    }

    /** An aggregate of missing values alone is missing too, which only a test for NULL relies on. */
    private static Stream<Expression> origins(
            QueryTree tree, Expression value, Predicate<Expression> mayBeMissing, boolean isTest) {
        if (mayBeMissing.test(value)) {
            return Stream.of(value);
        }
        List<Expression> inputs = value instanceof ColumnRef column ? tree.definitions(column) : value.arguments();
        boolean spans = value instanceof FunctionCall call
                && (call.isAggregate() || call.window().isPresent());
        return value.calls(OPAQUE) || (spans && !(isTest && value.calls("min|max|sum|any|avg|argM..")))
                ? Stream.empty()
                : inputs.stream().flatMap(input -> origins(tree, input, mayBeMissing, isTest));
    }
}
