package io.clickhousex.context.folder;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.TypedPlaceholder;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A view can turn a value into the name of a table or column. Only the database knows, so this cannot be told from the file. */
public final class ViewArgumentRule {
    private static final int MAX_DEPTH = 8;

    private ViewArgumentRule() {}

    /** Throws a {@link UserException} if an argument would reach such a place, through any number of views. */
    public static void check(SavedQuery query, Catalog catalog) {
        choosing(query.sql(), catalog, 0).stream().findFirst().ifPresent(name -> {
            throw new UserException(
                    "'" + name
                            + "' goes to a view, where it could choose what to read, which free_sql=false refuses. The saved query must give the view a fixed value.");
        });
    }

    /** The names of the placeholders that choose what the select reads. */
    private static List<String> choosing(String select, Catalog catalog, int depth) {
        Tokens tokens = Tokens.of(select, Map.of());
        BitSet tables = TablePositions.in(tokens);
        BitSet naming = new BitSet();
        for (int i = 0; i < tokens.size(); i++) {
            int open = tokens.lastPart(i) + 1;
            if (!(tables.get(i) || tokens.is(i - 1, "IN"))
                    || !tokens.isName(i)
                    || !tokens.is(open, '(')
                    || (open == i + 1 && TableFunctions.staysInside(tokens.value(i)))) {
                continue;
            }
            // The engine stores a call as `db.view`(…).
            TableName view = open == i + 1 ? TableName.ofDotted(tokens.value(i)) : TableName.at(tokens, i);
            Optional<List<String>> inner = catalog.table(view)
                    .flatMap(TableInfo::viewSelect)
                    .filter(text -> !text.isEmpty() && depth < MAX_DEPTH)
                    .map(text -> choosing(text, catalog, depth + 1));
            List<Integer> items = tokens.items(open);
            for (int n = 0; n < items.size(); n++) {
                int item = items.get(n);
                boolean isNamed = tokens.is(item + 1, '=');
                // A view whose text is hidden may do anything with its arguments.
                if (inner.map(names -> isNamed ? names.contains(tokens.value(item)) : !names.isEmpty())
                        .orElse(tables.get(i))) {
                    naming.set(
                            isNamed ? item + 1 : item, n + 1 < items.size() ? items.get(n + 1) : tokens.partner(open));
                }
            }
        }
        return TableChoices.in(tokens, naming).stream()
                .mapToObj(i -> TypedPlaceholder.of(tokens.text(i)).name())
                .toList();
    }
}
