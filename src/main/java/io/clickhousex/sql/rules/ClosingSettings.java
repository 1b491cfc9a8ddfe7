package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.settings.AllowedSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A read with the allowed settings taken out of its closing SETTINGS clause. Any other setting, and any other clause,
 * stays in the text for {@link SettingsRule} to judge.
 */
public record ClosingSettings(String text, Map<String, String> settings) {
    public static ClosingSettings take(String sql, Map<String, String> parameters) {
        Tokens tokens = Tokens.of(sql, parameters);
        int clause = 2;
        while (clause < tokens.size() && !opens(tokens, clause)) {
            clause = tokens.after(clause);
        }
        List<Integer> items = items(tokens, clause);
        Map<String, String> settings = new TreeMap<>();
        List<String> others = new ArrayList<>();
        for (int item : items) {
            AllowedSetting setting = AllowedSetting.named(tokens.value(item)).orElse(null);
            if (setting == null) {
                others.add(tokens.between(item, end(tokens, item)));
                continue;
            }
            String value = setting.read(value(tokens, item));
            if (!settings.computeIfAbsent(setting.key(), unused -> value).equals(value)) {
                throw new UserException("The setting " + setting.key() + " has two values. Keep one.");
            }
        }
        if (settings.isEmpty()) {
            return new ClosingSettings(sql, Map.of());
        }
        String rest = others.isEmpty() ? "" : " SETTINGS " + String.join(", ", others);
        return new ClosingSettings(sql.substring(0, tokens.end(clause - 1)) + rest, settings);
    }

    /** In doubt, {@code settings FINAL} is a table, and stays. */
    private static boolean opens(Tokens tokens, int at) {
        return tokens.keyword(at).equals("SETTINGS")
                && SettingsRule.opensClause(tokens, at)
                && (tokens.is(at + 2, '=')
                        ? !tokens.is(at - 1, ',')
                        : OperandBoundaries.endsOperand(tokens, at - 1) && !tokens.is(at - 1, "TABLE"));
    }

    /** Where each starts. None unless they run to the end. A dropped FORMAT may have stood between two clauses. */
    private static List<Integer> items(Tokens tokens, int clause) {
        List<Integer> items = new ArrayList<>();
        int at = clause;
        while ((tokens.is(at, "SETTINGS") || tokens.is(at, ',')) && tokens.isName(at + 1)) {
            items.add(at + 1);
            at = end(tokens, at + 1);
        }
        return at == tokens.size() ? items : List.of();
    }

    private static int end(Tokens tokens, int item) {
        return item + (tokens.is(item + 1, '=') ? 3 : 1);
    }

    private static String value(Tokens tokens, int item) {
        if (!tokens.is(item + 1, '=')) {
            return "true";
        }
        if (tokens.is(item + 2, "DEFAULT") || tokens.is(item + 2, "NULL")) {
            throw new UserException("The setting " + SqlQuoting.excerpt(tokens.value(item))
                    + " needs a value. Give one, or remove it.");
        }
        return tokens.value(item + 2);
    }
}
