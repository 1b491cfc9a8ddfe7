package io.clickhousex.advice.errors.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A line of the form {@code pattern => mend -- remark}. The words of a pattern match without case and underscores,
 * <code>{a|b|}</code> gives alternatives, and {@code $name} is a {@link PatternHole}.
 *
 * @param forms the parts of the pattern, once for each choice of alternatives
 */
public record RewriteRule(List<List<String>> forms, String mend, String remark) {
    private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^{}]*)}");
    private static final Pattern PART = Pattern.compile("\\$?\\w+|'[^']*'|\\S");

    public static RewriteRule of(String line) {
        String[] sides = line.split(" =>", 2);
        String[] help = (sides[1] + " -- ").split(" -- ", -1);
        return new RewriteRule(
                expanded(sides[0])
                        .map(form -> PART.matcher(form)
                                .results()
                                .map(MatchResult::group)
                                .map(part -> part.startsWith("$") ? part : SqlText.plain(part))
                                .toList())
                        .toList(),
                help[0].strip(),
                help[1].strip());
    }

    public static List<RewriteRule> all(String lines) {
        return lines.lines().map(RewriteRule::of).toList();
    }

    private static Stream<String> expanded(String pattern) {
        Matcher choice = ALTERNATIVES.matcher(pattern);
        return choice.find()
                ? Stream.of(choice.group(1).split("\\|", -1))
                        .flatMap(one ->
                                expanded(pattern.substring(0, choice.start()) + one + pattern.substring(choice.end())))
                : Stream.of(pattern);
    }

    /** From left to right, with the first form that fits at each token. */
    public List<RuleMatch> matches(SqlText sql) {
        List<RuleMatch> found = new ArrayList<>();
        List<List<String>> possible = forms.stream()
                .filter(form -> form.stream()
                        .allMatch(part -> part.startsWith("$") || sql.words().contains(part)))
                .toList();
        for (int at = 0; at < sql.tokens().size(); at++) {
            for (List<String> form : possible) {
                List<Integer> borders = new ArrayList<>(List.of(at));
                if (!sql.tokens().is(at - 1, '.') && fits(sql, form, borders, 0)) {
                    found.add(new RuleMatch(this, sql, form, borders));
                    break;
                }
            }
        }
        return found;
    }

    /** Adds where each further part ends, trying the shortest first. */
    private static boolean fits(SqlText sql, List<String> form, List<Integer> borders, int depth) {
        if (borders.size() > form.size()) {
            return true;
        }
        String part = form.get(borders.size() - 1);
        int at = borders.get(borders.size() - 1);
        IntStream ends;
        if (part.startsWith("$")) {
            PatternHole hole = new PatternHole(part.substring(1));

            ends = hole.ends(sql, at, depth > 0)
                    .filter(end ->
                            hole.isExpression() || hole.value(sql, at, end).isPresent());
        } else {
            ends = IntStream.of(at + 1).filter(end -> part.equals(SqlText.plain(sql.at(at))));
        }
        int deeper = depth + ("([".contains(part) ? 1 : ")]".contains(part) ? -1 : 0);
        for (int end : ends.toArray()) {
            borders.add(end);
            if (fits(sql, form, borders, deeper)) {
                return true;
            }
            borders.remove(borders.size() - 1);
        }
        return false;
    }
}
