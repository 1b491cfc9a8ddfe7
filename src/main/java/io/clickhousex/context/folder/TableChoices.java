package io.clickhousex.context.folder;

import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the placeholders by which a caller would choose a table, a column or a file, and not only a value. */
final class TableChoices {
    private static final Pattern READS_NO_TABLE =
            Pattern.compile("(?i)numbers(_mt)?|zeros(_mt)?|generate_?series|values|view");
    private static final Pattern LOOKS_UP_BY_NAME =
            Pattern.compile("(?i)dict[a-z]\\w*|joinGet\\w*|file|get(Setting|Macro|Subcolumn)\\w*|hasColumnInTable");

    private TableChoices() {}

    static BitSet in(Tokens tokens) {
        BitSet tables = TablePositions.in(tokens);
        BitSet placeholders = new BitSet();
        BitSet naming = new BitSet();
        for (int i = 0; i < tokens.size(); i++) {
            placeholders.set(i, tokens.kind(i) == TokenKind.TYPED_PLACEHOLDER);
            if (tokens.isName(i)) {
                naming.set(i);
            }
            if (!tokens.isCall(i)) {
                continue;
            }
            String function = tokens.value(i);
            List<Integer> arguments = tokens.items(i + 1);
            if (tables.get(i)
                    && (TableFunctions.staysInside(function) || TableFunctions.reachesOutside(function))
                    && !READS_NO_TABLE.matcher(function).matches()) {
                naming.set(i, tokens.partner(i + 1));
            } else if (LOOKS_UP_BY_NAME.matcher(function).matches()) {
                // The dictionary or table comes first, and then any attribute.
                int names = function.matches("(?i)dict(Has|IsIn|Get(Hierarchy|Children|Descendants))") ? 1 : 2;
                naming.set(i, arguments.size() > names ? arguments.get(names) : tokens.partner(i + 1));
            }
        }
        naming.and(placeholders);
        return naming;
    }
}
