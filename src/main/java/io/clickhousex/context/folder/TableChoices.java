package io.clickhousex.context.folder;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the placeholders by which a caller would choose a table, a column or a file, and not only a value. */
final class TableChoices {
    private static final Pattern READS_NO_TABLE =
            Pattern.compile("(?i)numbers(_mt)?|zeros(_mt)?|generate_?series|values|view");
    private static final Pattern LOOKS_UP_BY_NAME =
            Pattern.compile("(?i)dict[a-z]\\w*|joinGet\\w*|file|get(Setting|Macro|Subcolumn)\\w*|hasColumnInTable");

    private static final Set<String> OPEN_A_LIST = Set.of("WITH", "SELECT", "FROM", "JOIN", "WHERE", "BY");

    private TableChoices() {}

    static BitSet in(Tokens tokens) {
        return in(tokens, new BitSet());
    }

    /** @param alsoNaming further tokens that are known to name what is read */
    static BitSet in(Tokens tokens, BitSet alsoNaming) {
        BitSet tables = TablePositions.in(tokens);
        BitSet placeholders = new BitSet();
        BitSet identifiers = new BitSet();
        BitSet naming = (BitSet) alsoNaming.clone();
        for (int i = 0; i < tokens.size(); i++) {
            placeholders.set(i, tokens.kind(i) == TokenKind.TYPED_PLACEHOLDER);
            identifiers.set(i, tokens.isName(i));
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
        addAliased(tokens, naming);
        naming.or(identifiers);
        naming.and(placeholders);
        return naming;
    }

    /** An alias among the tokens brings in the expression that it stands for. */
    private static void addAliased(Tokens tokens, BitSet naming) {
        int before = 0;
        while (naming.cardinality() > before) {
            before = naming.cardinality();
            Set<String> used = naming.stream()
                    .filter(i -> tokens.isName(i) && !tokens.isCall(i) && !OPEN_A_LIST.contains(tokens.keyword(i)))
                    .mapToObj(tokens::value)
                    .collect(toSet());
            for (int i = 0; i < tokens.size(); i++) {
                if (!tokens.isName(i) || !used.contains(tokens.value(i))) {
                    continue;
                }
                if (tokens.is(i + 1, "AS") && tokens.is(i + 2, '(')) {
                    naming.set(i + 2, tokens.partner(i + 2));
                } else if (tokens.is(i - 1, "AS") || OperandBoundaries.endsOperand(tokens, i - 1)) {
                    naming.set(itemStart(tokens, i), i);
                }
            }
        }
    }

    private static int itemStart(Tokens tokens, int alias) {
        int at = alias - 1;
        while (at >= 0
                && !tokens.is(at, ',')
                && !tokens.is(at, '(')
                && !tokens.is(at, '[')
                && !OPEN_A_LIST.contains(tokens.keyword(at))) {
            at = (tokens.is(at, ')') || tokens.is(at, ']') ? tokens.partner(at) : at) - 1;
        }
        return at + 1;
    }
}
