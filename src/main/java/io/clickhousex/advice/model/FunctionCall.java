package io.clickhousex.advice.model;

import io.clickhousex.sql.lex.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A call of a function. An operator is one too, such as {@code equals} or {@code divide}.
 *
 * @param parameters those before the arguments, as in {@code quantile(0.5)(x)}
 * @param isAggregate false for an aggregate function over a window
 */
public record FunctionCall(
        String function,
        List<Expression> parameters,
        List<Expression> arguments,
        boolean isAggregate,
        Optional<WindowSpec> window,
        DataType type)
        implements Expression {
    public static FunctionCall plain(String function, Expression... arguments) {
        return new FunctionCall(function, List.of(), List.of(arguments), false, Optional.empty(), UNKNOWN_TYPE);
    }

    @Override
    public FunctionCall withArguments(List<Expression> others) {
        return new FunctionCall(function, parameters, others, isAggregate, window, type);
    }

    public FunctionCall withArgument(int index, Expression other) {
        List<Expression> others = new ArrayList<>(arguments);
        others.set(index, other);
        return withArguments(List.copyOf(others));
    }

    public FunctionCall named(String other) {
        return new FunctionCall(other, parameters, arguments, isAggregate, window, type);
    }

    public FunctionCall over(WindowSpec other) {
        return new FunctionCall(function, parameters, arguments, false, Optional.of(other), type);
    }

    /** The last argument of an aggregate such as {@code sumIf}. */
    public Optional<Expression> condition() {
        return (isAggregate || window.isPresent()) && function.endsWith("If")
                ? Optional.of(argument(arguments.size() - 1))
                : Optional.empty();
    }

    @Override
    public List<Expression> parts() {
        return window.isEmpty()
                ? arguments
                : Stream.concat(arguments.stream(), window.get().keys()).toList();
    }
}
