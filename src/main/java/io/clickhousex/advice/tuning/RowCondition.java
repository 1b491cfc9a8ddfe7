package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import java.util.List;
import java.util.function.Function;

/**
 * One condition of a filter, as SQL on the table's own columns.
 *
 * @param subject what it compares with constants, such as {@code lower(url)}, or else its columns
 */
record RowCondition(String sql, Kind kind, String subject) {
    /** How it finds its rows. */
    enum Kind {
        EQUAL,
        RANGE,
        ELEMENT,
        WORD,
        SUBSTRING,
        OTHER
    }

    /** Whether an order by its subject brings its rows together. */
    boolean isSeekable() {
        return kind == Kind.EQUAL || kind == Kind.RANGE;
    }

    static RowCondition of(Expression condition, Function<Expression, String> writer) {
        List<Expression> tests = condition.calls("or") ? condition.arguments() : List.of(condition);
        List<RowCondition> read =
                tests.stream().map(test -> ofTest(test, writer)).toList();
        RowCondition first = read.get(0);
        boolean isUniform =
                read.stream().allMatch(other -> other.kind == first.kind && other.subject.equals(first.subject));
        return isUniform
                ? new RowCondition(writer.apply(condition), first.kind, first.subject)
                : other(condition, writer);
    }

    private static RowCondition ofTest(Expression test, Function<Expression, String> writer) {
        List<Expression> values = test.arguments().stream()
                .filter(side -> !(side instanceof Constant))
                .toList();
        // An index cannot hold what is computed from the time of the query.
        if (test.arguments().size() != 2
                || values.size() != 1
                || values.get(0)
                        .find(Constant.class)
                        .anyMatch(constant -> constant.folded().isPresent())) {
            return other(test, writer);
        }
        Kind kind = switch (test.function()) {
            case "equals", "in", "globalIn" -> Kind.EQUAL;
            case "less", "lessOrEquals", "greater", "greaterOrEquals", "startsWith" -> Kind.RANGE;
            case "has", "hasAny", "hasAll", "mapContains", "mapContainsKey" -> Kind.ELEMENT;
            case "hasToken" -> Kind.WORD;
            case "like", "match", "endsWith", "multiSearchAny" -> Kind.SUBSTRING;
            default -> Kind.OTHER;
        };
        Expression value = values.get(0);
        if (value.type().is("Map")) {
            value = FunctionCall.plain("mapKeys", value);
        } else if (kind == Kind.EQUAL
                && value.calls("arrayElement")
                && value.argument(0).type().is("Map")) {
            value = FunctionCall.plain("mapValues", value.argument(0));
            kind = Kind.ELEMENT;
        }
        return kind == Kind.OTHER
                ? other(test, writer)
                : new RowCondition(writer.apply(test), kind, writer.apply(value));
    }

    private static RowCondition other(Expression condition, Function<Expression, String> writer) {
        return new RowCondition(
                writer.apply(condition),
                Kind.OTHER,
                condition.find(ColumnRef.class).map(writer).distinct().collect(joining(", ")));
    }
}
