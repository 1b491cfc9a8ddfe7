package io.clickhousex.advice.check.filters;

import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.check.QueryWords;
import io.clickhousex.advice.check.ResultSample;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.CompactText;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Grouping by text, or counting its distinct values, keeps apart the values that differ only in case or spaces. */
public final class GroupSpellingCheck implements Check {
    private static final int MOST_KEYS = 2;

    private record Key(Select select, Expression value) {}

    /** Where the result shows every group, it tells without a probe whether any two are alike. */
    @Override
    public boolean suspects(CheckedQuery query) {
        QueryWords words = query.words();
        boolean countsValues = words.has("uniq\\w*|countdistinct|count \\( distinct");
        if (!(countsValues || words.has("group by|distinct")) || !words.namesColumn(type -> type.contains("String"))) {
            return false;
        }
        ResultSample result = query.result().orElse(null);
        return countsValues
                || result == null
                || !result.isComplete()
                || words.has("having|\\( select|limit " + result.rows().size())
                || query.reached().texts().size() > 1
                || result.valuesByColumn()
                        .anyMatch(values -> values.stream()
                                        .map(value -> value.strip().toLowerCase(Locale.ROOT))
                                        .distinct()
                                        .count()
                                < values.stream().distinct().count());
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        List<Key> keys = query.tree()
                .selects()
                .flatMap(select -> Stream.of(
                                select.grouping().keys().stream(),
                                select.projection().stream().filter(value -> select.isDistinct()),
                                select.calls()
                                        .filter(call -> call.calls("uniq(?!.*Merge).*|countDistinct"))
                                        .map(call -> call.argument(0)))
                        .flatMap(values -> values)
                        .filter(value -> value.type().is("String") && isUntidied(query.tree(), value))
                        .map(value -> new Key(select, value)))
                .distinct()
                .limit(MOST_KEYS)
                .toList();
        return keys.stream()
                .flatMap(key -> query.probe(sql -> probe(sql, key)).filter(ProbeRow::exists).stream()
                        .map(row -> Note.measured(key.value().shown() + " has spellings that count apart, such as "
                                + NearestValues.shown(row) + ", with " + CompactText.count(row.number(0), "row")
                                + " in the rarer ones. Use lowerUTF8(trim("
                                + key.value().shown() + ")).")));
    }

    /** A query that tidies the value anywhere is looking at its spellings on purpose. */
    private static boolean isUntidied(QueryTree tree, Expression value) {
        return !(value instanceof Constant)
                && !value.spansRows()
                && !tree.origin(value).calls("if|multiIf|case.*|transform|format.*|toString")
                && tree.calls().stream()
                        .map(QueryTree.CallSite::call)
                        .noneMatch(call -> call.calls("(lower|upper).*|[lr]?trim.*|length|hex")
                                && !value.contains(call)
                                && call.contains(value));
    }

    /** Free text always has a few such values, so they must be a thousandth of the rows. */
    private static String probe(SqlWriter sql, Key key) {
        return """
            SELECT sum(rows - most) AS rarer, toJSONString(argMax(spellings, rows - most)) FROM (
                SELECT sum(n) AS rows, max(n) AS most, arraySort(groupArray(3)(v)) AS spellings
                FROM (SELECT %s AS v, count() AS n %s GROUP BY v) GROUP BY lowerUTF8(trimBoth(v)))
            HAVING rarer > 0 AND rarer * 1000 >= sum(rows)""".formatted(sql.of(key.value()), sql.rows(key.select()));
    }
}
