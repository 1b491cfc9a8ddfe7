package io.clickhousex.sql;

import io.clickhousex.core.Failure;
import java.util.Map;

/** The two halves of <code>{name:Type}</code>. */
record Placeholder(String name, DataType type) {
    static Placeholder of(String token) {
        Tokens inside = Tokens.of(token.substring(1, token.length() - 1), Map.of());
        if (!inside.isName(2) || (inside.is(3, '(') ? inside.after(3) : 3) != inside.size()) {
            throw new Failure(Quoting.excerpt(token) + " is not a placeholder. Write it like {id:UInt64}.");
        }
        return new Placeholder(inside.text(0), DataType.at(inside, 2));
    }

    boolean isIdentifier() {
        return type.name().equalsIgnoreCase("Identifier");
    }
}
