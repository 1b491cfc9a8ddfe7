package io.clickhousex.advice.errors.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A place where a rule fits.
 *
 * @param borders the token at which each part of the form starts, and the end of the last
 */
public record RuleMatch(RewriteRule rule, SqlText sql, List<String> form, List<Integer> borders) {
    private static final Pattern HOLE = Pattern.compile("\\$([a-z]+\\d?)");

    /** A longer expression is shown by a name in angle brackets. */
    private static final int MAX_SHOWN = 70;

    public int from() {
        return borders.get(0);
    }

    public int to() {
        return borders.get(form.size());
    }

    public int from(String hole) {
        return borders.get(form.indexOf("$" + hole));
    }

    public int to(String hole) {
        return borders.get(form.indexOf("$" + hole) + 1);
    }

    /** The tokens that the mend does away with. Those of its expressions stay, and may need mends of their own. */
    public IntStream replacedTokens() {
        return IntStream.range(0, form.size())
                .filter(part -> !isExpression(part))
                .flatMap(part -> IntStream.range(borders.get(part), borders.get(part + 1)));
    }

    public Replacement replacement() {
        StringBuilder old = new StringBuilder();
        for (int part = 0; part < form.size(); part++) {
            old.append(part > 0 ? sql.gapBefore(borders.get(part)) : "")
                    .append(isLong(part) ? placeholder(part) : sql.between(borders.get(part), borders.get(part + 1)));
        }
        String mend = filled(rule.mend());
        boolean besideOperator =
                sql.at(from() - 1).matches("[-+*/%|=<>]") || sql.at(to()).matches("(?i)[-+*/%|=<>!:\\[]|IS|IN");
        boolean needsBrackets = besideOperator && sql.isCall(from()) && !mend.isEmpty() && !isOperand(rule.mend());
        return new Replacement(old.toString(), needsBrackets ? "(" + mend + ")" : mend, filled(rule.remark()));
    }

    private static boolean isOperand(String template) {
        SqlText mend = SqlText.ofRefused(template.replace('$', '_'));
        return mend.operandEnd(0) == mend.tokens().size();
    }

    private String filled(String template) {
        return HOLE.matcher(template)
                .replaceAll(hole -> Matcher.quoteReplacement(value(
                        hole.group(1),
                        template.substring(0, hole.start()).matches("(.*([(\\[,]|->|BY|JOIN) ?)?")
                                && template.substring(hole.end()).matches("([)\\],].*| (AS|DESC|BY) .*)?"))));
    }

    private String value(String hole, boolean standsAlone) {
        int part = form.indexOf("$" + hole);
        if (part < 0) {
            // $count and $unit are the halves of $step.
            TimeStep step = TimeStep.at(sql, from("step")).orElseThrow();
            return hole.equals("count") ? String.valueOf(step.count()) : step.unit();
        }
        String value = isLong(part)
                ? placeholder(part)
                : new PatternHole(hole).value(sql, from(hole), to(hole)).orElseThrow();
        return standsAlone || !isExpression(part) || hole.equals("list") || sql.operandEnd(from(hole)) == to(hole)
                ? value
                : "(" + value + ")";
    }

    private boolean isExpression(int part) {
        return form.get(part).startsWith("$") && new PatternHole(form.get(part).substring(1)).isExpression();
    }

    private boolean isLong(int part) {
        return form.get(part).startsWith("$")
                && sql.between(borders.get(part), borders.get(part + 1)).length()
                        > (isExpression(part) ? MAX_SHOWN : 3 * MAX_SHOWN);
    }

    private String placeholder(int part) {
        return "<" + form.get(part).substring(1) + ">";
    }
}
