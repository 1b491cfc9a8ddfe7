package io.clickhousex.sql.change;

import io.clickhousex.sql.lex.TokenSpan;
import java.util.List;
import java.util.stream.Stream;

/** The columns, engine and keys in a formatted CREATE, from after its name up to any select. */
public record TableLayout(TokenSpan definition) {
    private static final String[] CLAUSES = {
        "ENGINE",
        "PARTITION BY",
        "PRIMARY KEY",
        "ORDER BY",
        "SAMPLE BY",
        "TTL",
        "SETTINGS",
        "COMMENT",
        "POPULATE",
        "EMPTY",
        "DEFINER",
        "SQL SECURITY",
        "AS"
    };
    private static final String[] AFTER_TYPE = {
        "DEFAULT",
        "MATERIALIZED",
        "ALIAS",
        "EPHEMERAL",
        "COMMENT",
        "CODEC",
        "STATISTICS",
        "TTL",
        "SETTINGS",
        "COLLATE",
        "PRIMARY KEY",
        "REMOVE",
        "MODIFY SETTING",
        "RESET SETTING",
        "FIRST",
        "AFTER"
    };

    /** A column as it is declared. Its type and its expression may be empty. */
    public record DeclaredColumn(String name, String type, TokenSpan expression) {
        public static DeclaredColumn of(TokenSpan declaration) {
            TokenSpan rest = declaration.afterName();
            TokenSpan type = rest.before(AFTER_TYPE);
            String bare = type.before("NOT NULL", "NULL").text();
            TokenSpan tail = rest.startingAt(type.to());
            return new DeclaredColumn(
                    declaration.dottedName(),
                    type.has("NULL") && !type.has("NOT NULL") ? "Nullable(" + bare + ")" : bare,
                    tail.startsWith("DEFAULT", "MATERIALIZED", "ALIAS")
                            ? tail.afterName().before(AFTER_TYPE)
                            : tail.startingAt(tail.to()));
        }
    }

    public List<DeclaredColumn> columns() {
        return columnItems().map(DeclaredColumn::of).toList();
    }

    /** Those that an insert fills if it names none. */
    public List<DeclaredColumn> insertedColumns() {
        return columnItems()
                .filter(item -> !item.afterName().has("MATERIALIZED", "ALIAS", "EPHEMERAL"))
                .map(DeclaredColumn::of)
                .toList();
    }

    /** The indexes, projections and constraints, each with its keyword. */
    public List<TokenSpan> extras() {
        return items().filter(item -> item.startsWith("INDEX", "PROJECTION", "CONSTRAINT"))
                .toList();
    }

    /** The engine with its arguments. */
    public TokenSpan engine() {
        return clause("ENGINE =");
    }

    /** A primary key alone is the sorting key too. */
    public TokenSpan sortingKey() {
        return definition.has("ORDER BY") ? clause("ORDER BY") : clause("PRIMARY KEY");
    }

    public TokenSpan partitionKey() {
        return clause("PARTITION BY");
    }

    public TokenSpan ttl() {
        return clause("TTL");
    }

    private TokenSpan clause(String opening) {
        return definition.after(opening).before(CLAUSES);
    }

    private Stream<TokenSpan> columnItems() {
        return items().filter(item -> !item.startsWith("INDEX", "PROJECTION", "CONSTRAINT", "PRIMARY KEY"));
    }

    private Stream<TokenSpan> items() {
        return definition.startingAt(definition.before("(", "ENGINE", "AS").to()).bracketed().split(",").stream();
    }
}
