package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.Map;

/** The two halves of <code>{name:Type}</code>. */
public record TypedPlaceholder(String name, DataType type) {
    public static TypedPlaceholder of(String token) {
        Tokens inside = Tokens.of(token.substring(1, token.length() - 1), Map.of());
        if (!inside.isName(2) || (inside.is(3, '(') ? inside.after(3) : 3) != inside.size()) {
            throw new UserException(SqlQuoting.excerpt(token) + " is not a placeholder. Write it like {id:UInt64}.");
        }
        return new TypedPlaceholder(inside.text(0), DataType.at(inside, 2));
    }

    public boolean isIdentifier() {
        return type.name().equalsIgnoreCase("Identifier");
    }
}
