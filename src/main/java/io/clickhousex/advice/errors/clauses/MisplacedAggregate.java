package io.clickhousex.advice.errors.clauses;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.SelectBlock;
import io.clickhousex.advice.errors.text.SqlText;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An aggregate or a window function in a place where it has no value yet. */
public final class MisplacedAggregate implements ErrorKind {

    private static final Pattern FOUND = Pattern.compile(
            "(?s)^(Aggregate|Window) function (.*?)(?: AS (\\w+|`[^`]+`))? is found (in [A-Z ]*[A-Z]|inside)");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        Matcher found = FOUND.matcher(failed.error().text());
        if (!found.find()) {
            return Optional.empty();
        }
        String call = NoteText.brief(found.group(2), 80);
        String name = found.group(3) == null ? call : found.group(3);
        String subject = found.group(3) == null
                ? holder(failed.sql(), call)
                        .map(alias -> alias + " holds " + call + ", ")
                        .orElse(call + " is ")
                : name + " is " + call + ", ";
        String place = found.group(4);
        if (found.group(1).equals("Window")) {
            return Optional.of(subject + "a window function, which is computed after WHERE, GROUP BY and HAVING. "
                    + (place.matches("in (WHERE|PREWHERE|HAVING)")
                            ? "Move the condition on it to QUALIFY, which comes after those and before ORDER BY."
                            : "Select it in a subquery, and use its alias in the outer query."));
        } else if (place.matches("in (PRE)?WHERE")) {
            return Optional.of(subject
                    + "an aggregate, and WHERE comes before grouping. Move the condition on it to HAVING, after GROUP BY. "
                    + "To compare each row with it, use a subquery: (SELECT " + call + " FROM …).");
        } else if (place.equals("in GROUP BY")) {
            return Optional.of(subject
                    + "an aggregate, so it cannot be in GROUP BY. Take it out; to group by its values, compute it in a subquery first: "
                    + "SELECT n, count() FROM (SELECT " + call + " AS n FROM … GROUP BY …) GROUP BY n.");
        }
        return Optional.of(
                subject + "an aggregate, so it cannot be " + (place.equals("inside") ? "inside another" : place)
                        + ". Aggregate in a subquery first: " + twoSteps(failed, call, name) + ".");
    }

    /** The alias of a longer expression around the call, if the query uses it again. */
    private static Optional<String> holder(SqlText sql, String call) {
        return SelectBlock.all(sql)
                .flatMap(select -> select.items().stream())
                .filter(item -> item.aliased()
                        && sql.between(item.from(), item.to()).replace(" ", "").contains(call.replace(" ", "")))
                .map(item -> item.name())
                .filter(alias -> sql.indexes()
                                .filter(at -> sql.at(at).equals(alias) && !sql.isCall(at))
                                .count()
                        > 1)
                .findFirst();
    }

    /** With the query's own outer aggregate, where that can be found. */
    private static String twoSteps(FailedQuery failed, String inner, String name) {
        SqlText sql = failed.sql();
        String word = name.replaceFirst("(?s)\\(.*", "");
        for (int at :
                sql.indexes().filter(i -> sql.at(i).equalsIgnoreCase(word)).toArray()) {
            int outer = sql.enclosing(at) - 1;
            if (sql.isCall(outer) && failed.functions().isAggregate(sql.at(outer)) && sql.operandEnd(at) > at) {
                int end = sql.tokens().after(outer + 1);
                String keys = sql.tokens().items(outer + 1).stream()
                        .filter(item -> item != at && sql.isName(item) && !sql.isCall(item))
                        .map(item -> sql.between(item, sql.operandEnd(item)))
                        .collect(joining(", "));
                String call = sql.between(outer, at)
                        + (sql.tokens().is(at - 1, '(') ? "n" : " n")
                        + sql.between(sql.operandEnd(at), end);
                return "SELECT " + NoteText.brief(call) + " FROM (SELECT " + (keys.isEmpty() ? "" : keys + ", ") + inner
                        + " AS n FROM … GROUP BY " + (keys.isEmpty() ? "…" : keys) + ")"
                        + (keys.isEmpty()
                                ? ". To have it beside each group instead, write "
                                        + NoteText.brief(sql.between(outer, end)) + " OVER ()"
                                : "");
            }
        }
        return "SELECT … FROM (SELECT " + inner + " AS n FROM … GROUP BY …), with n in its place";
    }
}
