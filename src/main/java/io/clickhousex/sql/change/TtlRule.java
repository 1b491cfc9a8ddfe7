package io.clickhousex.sql.change;

import static java.util.stream.Collectors.joining;

import io.clickhousex.sql.lex.TokenSpan;
import java.util.ArrayList;
import java.util.List;

/**
 * One rule of a TTL that removes data. Rules that move or recompress it are left out.
 *
 * @param expired the condition for the rows that it takes now
 * @param rollsUp whether it groups those rows, in place of deleting them
 */
public record TtlRule(String expired, boolean rollsUp) {
    public static List<TtlRule> in(TokenSpan ttl) {
        List<TtlRule> rules = new ArrayList<>();
        for (TokenSpan rule : ttl.split(",")) {
            // After GROUP BY, a comma may also part its keys and its assignments.
            boolean continues = rules.stream().anyMatch(TtlRule::rollsUp)
                    && (rule.before("WHERE", "GROUP BY").has("=", "SET") || !rule.has("+", "WHERE", "GROUP BY"));
            if (!continues && !rule.has("TO DISK", "TO VOLUME", "RECOMPRESS")) {
                // A time of 0 never expires.
                String due = "(%1$s) <= now() AND toInt64(%1$s) != 0"
                        .formatted(rule.before("DELETE", "WHERE", "GROUP BY").text());
                rules.add(new TtlRule(
                        rule.has("WHERE")
                                ? due + " AND ("
                                        + rule.after("WHERE").before("GROUP BY").text() + ")"
                                : due,
                        rule.has("GROUP BY")));
            }
        }
        return rules;
    }

    /** The condition for the rows that any of the rules takes. */
    public static String anyOf(List<TtlRule> rules) {
        return rules.stream().map(rule -> "(" + rule.expired + ")").collect(joining(" OR "));
    }
}
