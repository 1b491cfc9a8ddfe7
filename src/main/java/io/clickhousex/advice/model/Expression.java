package io.clickhousex.advice.model;

import io.clickhousex.advice.CompiledPatterns;
import io.clickhousex.advice.NoteText;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An expression of a query, with its aliases substituted and its names resolved. Equal ones compute the same value. */
public sealed interface Expression permits ColumnRef, Constant, FunctionCall, Lambda, Subquery, SqlFragment {
    DataType UNKNOWN_TYPE = DataType.of("Nothing");

    default DataType type() {
        return UNKNOWN_TYPE;
    }

    /** The operands. The body of a lambda or a subquery is another scope, and is not among them. */
    default List<Expression> arguments() {
        return List.of();
    }

    default Expression withArguments(List<Expression> arguments) {
        return this;
    }

    /** All that it is computed from in its own select. */
    default List<Expression> parts() {
        return arguments();
    }

    default Expression argument(int index) {
        return arguments().get(index);
    }

    /** The name of the function that this calls, or the empty string. */
    default String function() {
        return "";
    }

    /** Whether this calls a function whose name matches, in any case. */
    default boolean calls(String namePattern) {
        return !function().isEmpty()
                && CompiledPatterns.ignoringCase(namePattern)
                        .matcher(function())
                        .matches();
    }

    /** This and all its parts, outermost first. */
    default Stream<Expression> walk() {
        return Stream.concat(Stream.of(this), parts().stream().flatMap(Expression::walk));
    }

    default <T extends Expression> Stream<T> find(Class<T> kind) {
        return walk().filter(kind::isInstance).map(kind::cast);
    }

    default boolean contains(Expression part) {
        return walk().anyMatch(part::equals);
    }

    /** Whether it is computed from several rows. */
    default boolean spansRows() {
        return find(FunctionCall.class)
                .anyMatch(call -> call.isAggregate() || call.window().isPresent());
    }

    /** Applies the change to every operand, and then to the whole. */
    default Expression transform(UnaryOperator<Expression> change) {
        return change.apply(withArguments(
                arguments().stream().map(argument -> argument.transform(change)).toList()));
    }

    default Expression replace(Expression part, Expression other) {
        return equals(part)
                ? other
                : withArguments(arguments().stream()
                        .map(argument -> argument.replace(part, other))
                        .toList());
    }

    /** The conditions that this joins with AND. */
    default Stream<Expression> conjuncts() {
        return calls("and") ? arguments().stream().flatMap(Expression::conjuncts) : Stream.of(this);
    }

    /** As a note shows it. */
    default String shown() {
        return NoteText.brief(ExpressionText.of(this), 70);
    }

    default boolean isNumber(int number) {
        return this instanceof Constant constant && constant.literal().equals(Integer.toString(number));
    }
}
