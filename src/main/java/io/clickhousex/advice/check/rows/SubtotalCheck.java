package io.clickhousex.advice.check.rows;

import static io.clickhousex.advice.model.SqlFragment.sql;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.MendEffect;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ResultChange;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.catalog.CompactText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows that ROLLUP, CUBE and grouping sets add hold 0, '' or 1970 for a key, and so look like data. */
public final class SubtotalCheck implements Check {
    @Override
    public String subject() {
        return "subtotals";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("rollup|cube|grouping sets");
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        return query.tree()
                .selects()
                .filter(select -> !select.grouping().kind().isEmpty()
                        && select.calls().noneMatch(call -> call.calls("_*grouping.*")))
                .flatMap(select -> judge(query, select).stream());
    }

    private static Optional<Note> judge(CheckedQuery query, Select select) {
        Select.Grouping grouping = select.grouping();
        // Under group_by_use_nulls a key is Nullable where it is shown, and so is not found there.
        List<Expression> unmarked = grouping.keys().stream()
                .filter(key ->
                        grouping.sets().size() == 1 || !grouping.sets().stream().allMatch(set -> set.contains(key)))
                .filter(key ->
                        !key.type().isNullable() && select.projection().stream().anyMatch(shown -> shows(shown, key)))
                .filter(key -> !query.tree().testsForDefault(query.tree().origin(key)::equals))
                .toList();
        if (unmarked.isEmpty()) {
            return Optional.empty();
        }
        Expression level = FunctionCall.plain("grouping").withArguments(unmarked);
        Optional<Long> rows = query.probe(
                        sql -> "SELECT countIf(c0 != 0) FROM (" + sql.query(select.selecting(List.of(level))) + ")")
                .map(row -> row.number(0));
        String holds = unmarked.stream()
                .limit(3)
                .map(key -> key.shown() + " is " + NoteText.defaultOf(key.type()))
                .collect(joining(" or ", " in which ", ", not NULL, "));
        MendEffect effect = new MendEffect(rows.orElse(0L), "", ResultChange.UNKNOWN);
        return rows.equals(Optional.of(0L))
                ? Optional.empty()
                : Optional.of(effect.note(
                        grouping.kind() + " adds " + CompactText.count(effect.rows(), "subtotal row") + holds
                                + "as if it were data.",
                        grouping.kind() + " adds subtotal rows" + holds + "which may pass for data.",
                        "Tell them by " + level.shown()
                                + (unmarked.size() == 1 ? " = 1." : ", which has a bit for each key.")));
    }

    private static boolean shows(Expression shown, Expression key) {
        return shown.equals(key)
                || (!(shown instanceof FunctionCall call && call.isAggregate())
                        && shown.arguments().stream().anyMatch(part -> shows(part, key)));
    }
}
