package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** No ordinary function that reaches outside the database is called, or passed to another that would call it. */
public final class ScalarFunctionRule {
    private static final String OTHER_HOST = "hascolumnintable";
    private static final Map<String, String> REFUSED = Map.of(
            "file",
            "reads a file",
            "catboostevaluate",
            "loads a file",
            "generateserialid",
            "writes to Keeper",
            OTHER_HOST,
            "connects to another host when it is given one");

    /** A pattern, because the family grows with each release. */
    private static final Pattern AI_FUNCTION =
            Pattern.compile("(ai|AI)[A-Z][a-z]\\w*|(?i:ai(classify|embed|extract|generate|translate))");

    /** Functions whose first argument may be a function's bare name. */
    private static final Pattern HIGHER_ORDER = Pattern.compile(
            "(?i)(array|map)(All|Apply|Avg|BottomK|Compact|Count|CumSum(NonNegative)?|Difference|Exists|Fill|Filter|Fold|Map|Max|Min"
                    + "|(First|Last)(Index|OrNull)?|Product|Reverse(Fill|Split)|(Partial)?(Reverse)?Sort|Split|Sum|TopK)");

    private ScalarFunctionRule() {}

    public static void check(Tokens tokens, BitSet admitted) {
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.is(i, "APPLY")) {
                checkPassed(tokens, i + 1, false);
            } else if (tokens.isCall(i) && !admitted.get(i)) {
                // In f(parameters)(arguments) the second bracket counts.
                int second = tokens.after(i + 1);
                checkCall(tokens, tokens.value(i), tokens.is(second, '(') ? second : i + 1);
            }
        }
    }

    private static void checkCall(Tokens tokens, String name, int open) {
        List<Integer> arguments = tokens.items(open);
        if (!name.equalsIgnoreCase(OTHER_HOST) || arguments.size() > 3) {
            refuseIfListed(name, "Remove it.");
        }
        if (arguments.size() > 1 && HIGHER_ORDER.matcher(name).matches() && !isLambda(tokens, open + 1)) {
            checkPassed(tokens, open + 1, true);
        }
    }

    /** @param mayBeColumn whether a dot after the name makes it a table's; after APPLY the dot reads the result */
    private static void checkPassed(Tokens tokens, int start, boolean mayBeColumn) {
        int name = OperandBoundaries.unwrapped(tokens, start);
        if (tokens.isName(name)
                && !isLambda(tokens, name)
                && !(mayBeColumn && tokens.is(name + 1, '.'))
                && !tokens.is(name + 1, '(')) {
            if (SqlInStringRule.parsesSql(tokens.value(name))) {
                throw new UserException(tokens.value(name)
                        + " is refused as an argument: it could run SQL from a string. Call it in a lambda.");
            }
            refuseIfListed(tokens.value(name), "Remove it; if a column is meant, put its table's name before it.");
        }
    }

    private static boolean isLambda(Tokens tokens, int start) {
        int arrow = tokens.after(start);
        return tokens.is(arrow, '-') && tokens.is(arrow + 1, '>');
    }

    private static void refuseIfListed(String name, String mend) {
        String reason = AI_FUNCTION.matcher(name).matches()
                ? "calls an outside service"
                : REFUSED.get(name.toLowerCase(Locale.ROOT));
        if (reason != null) {
            throw new UserException(SqlQuoting.excerpt(name) + "() is refused: it " + reason + ". " + mend);
        }
    }
}
