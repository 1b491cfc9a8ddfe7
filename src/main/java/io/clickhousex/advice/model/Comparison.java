package io.clickhousex.advice.model;

import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;

/** A call that tests a value against a constant, whichever comes first. */
public record Comparison(FunctionCall call, Expression value, Constant constant) {
    public static Optional<Comparison> of(Expression expression) {
        if (expression instanceof FunctionCall call
                && call.calls("arrayExists")
                && call.argument(0) instanceof Lambda lambda) {
            return of(lambda.body())
                    .filter(test ->
                            lambda.parameters().equals(List.of(test.value)) && test.call.calls("equals|in|i?like"))
                    .map(test -> new Comparison(call, call.argument(1), test.constant));
        }
        if (expression instanceof FunctionCall call
                && call.arguments().size() == 2
                && call.argument(0) instanceof Constant != call.argument(1) instanceof Constant
                && call.calls(
                        "(not)?(equals|i?like)|(less|greater)(OrEquals)?|(global)?(not)?(null)?in|has(Any|All)?|match|(starts|ends)With")) {
            int constant = call.argument(0) instanceof Constant ? 0 : 1;
            return Optional.of(new Comparison(call, call.argument(1 - constant), (Constant) call.argument(constant)));
        }
        return Optional.empty();
    }

    /** What is compared with the constant: the value, or each of its elements. */
    public Expression subject() {
        return value.type().is("Array") ? SqlFragment.sql("arrayJoin(%s)", value) : value;
    }

    /** Whether the subject is a string or an enum. */
    public boolean isOfText() {
        DataType type = value.type().is("Array") ? value.type().unwrapped().argument(0) : value.type();
        return type.is("String", "FixedString", "Enum8", "Enum16");
    }

    /** Whether it holds for values below the constant. */
    public boolean isUpperBound() {
        return call.calls(call.argument(0).equals(value) ? "less.*" : "greater.*");
    }
}
