package io.clickhousex.sql.rules;

import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.settings.AllowedSetting;
import java.util.Set;

/** The text of a read keeps no SETTINGS clause: in a subquery, ClickHouse applies one even under {@code readonly=1}. */
public final class SettingsRule {
    /** Words that follow a column, an alias or a table called settings. None is the name of a setting that is a flag. */
    private static final Set<String> FOLLOW_A_NAME = KeywordSet.of("""
            ALL AND ANTI ANY APPLY ARRAY AS ASC ASCENDING ASOF BETWEEN COLLATE CROSS DESC DESCENDING DIV ELSE END
            EXCEPT FOR FORMAT FROM FULL GLOBAL GROUP HAVING ILIKE IN INNER INTERSECT IS JOIN LEFT LIKE LIMIT MOD
            NATURAL NOT NULLS OFFSET ON OR ORDER PASTE PREWHERE PROFILE PROFILES QUALIFY REGEXP RIGHT SAMPLE SELECT
            SEMI SETTINGS THEN UNION USING WHEN WHERE WINDOW WITH
            """);

    private static final Set<String> FOLLOW_A_SELECT = KeywordSet.of("EXCEPT INTERSECT UNION");

    private SettingsRule() {}

    public static void check(Tokens tokens, boolean takesFormatOptions, boolean takesQuerySettings) {
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.is(i, "SETTINGS") && opensClause(tokens, i)) {
                if (!takesFormatOptions) {
                    throw refusal(tokens.value(i + 1), takesQuerySettings);
                }
                FormatSettings.check(tokens, i, takesQuerySettings);
            }
        }
    }

    private static UserException refusal(String name, boolean takesQuerySettings) {
        if (!takesQuerySettings) {
            return new UserException(words -> "A SETTINGS clause is refused: it could lift the read-only limits. "
                    + words.term(MessageTerm.REMOVE_SETTINGS) + ".");
        }
        String cause = AllowedSetting.named(name).isPresent()
                ? "it must close the whole query, outside any brackets, as name = value with no sign or expression"
                : SqlQuoting.excerpt(name) + " is not allowed";
        return new UserException(words -> "This SETTINGS clause is refused: " + cause + ". "
                + (AllowedSetting.named(name).isPresent() ? "Move or mend it" : words.term(MessageTerm.REMOVE_SETTINGS))
                + ". A closing clause may set: " + AllowedSetting.listed() + ".");
    }

    static boolean opensClause(Tokens tokens, int index) {
        if (!tokens.isName(index + 1)) {
            return false;
        }
        if (tokens.is(tokens.lastPart(index + 1) + 1, '=')) {
            return true;
        }
        // Newer servers read a setting with no value as true, which looks like a name with an alias.
        return !isOperand(tokens, index)
                && (!FOLLOW_A_NAME.contains(tokens.keyword(index + 1)) || endsItem(tokens, index));
    }

    private static boolean endsItem(Tokens tokens, int index) {
        boolean listsProfiles = tokens.is(0, "SHOW", "SETTINGS", "PROFILES") && index == 1;
        boolean closesOperand =
                Set.of("ASC", "ASCENDING", "DESC", "DESCENDING", "END").contains(tokens.keyword(index + 1));
        boolean mayBeOperand = !OperandBoundaries.endsOperand(tokens, index - 1);
        boolean ends = tokens.is(index + 2, ',')
                || tokens.is(index + 2, '.')
                || (!mayBeOperand && (tokens.is(index + 2, "FORMAT") || tokens.is(index + 2, "SETTINGS")))
                || tokens.is(index + 2, ')')
                || index + 2 == tokens.size()
                || (tokens.is(index + 2, "FORMAT") && tokens.isName(index + 3) && index + 4 == tokens.size())
                || FOLLOW_A_SELECT.contains(tokens.keyword(index + 2));
        return ends && !listsProfiles && !(closesOperand && mayBeOperand);
    }

    private static boolean isOperand(Tokens tokens, int index) {
        int before = index - 1;
        return switch (tokens.keyword(before)) {
            case "FROM", "JOIN", "AS" -> OperandBoundaries.endsOperand(tokens, before - 1);
            case "SELECT" -> before == 0 || (tokens.is(before - 1, '(') && tokens.is(index + 2, "FROM"));
            default ->
                tokens.is(before, '.')
                        || (tokens.is(before, ',') && (tokens.is(index + 2, ',') || tokens.is(index + 2, "FROM")));
        };
    }
}
