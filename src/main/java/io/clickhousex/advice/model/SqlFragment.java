package io.clickhousex.advice.model;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Optional;

/** SQL of our own, with {@code %s} for each argument, by which a check builds on a query's expressions. */
public record SqlFragment(String template, List<Expression> arguments) implements Expression {
    public static SqlFragment sql(String template, Expression... arguments) {
        return new SqlFragment(template, List.of(arguments));
    }

    /** A string from the caller or the data, which stays a value. */
    public static Constant text(String value) {
        return new Constant(SqlQuoting.literal(value), DataType.of("String"), Optional.empty());
    }

    @Override
    public SqlFragment withArguments(List<Expression> others) {
        return new SqlFragment(template, others);
    }
}
