package io.clickhousex.advice.model;

import io.clickhousex.sql.lex.DataType;
import java.util.Optional;

/**
 * A column of a relation, or a parameter of a lambda.
 *
 * @param source the id of the relation or the lambda
 * @param qualifier the alias that the query writes before it in a join, or empty
 * @param definition the expression of a table's ALIAS column
 */
public record ColumnRef(String name, DataType type, int source, String qualifier, Optional<Expression> definition)
        implements Expression {
    public ColumnRef(String name, DataType type, int source) {
        this(name, type, source, "", Optional.empty());
    }
}
