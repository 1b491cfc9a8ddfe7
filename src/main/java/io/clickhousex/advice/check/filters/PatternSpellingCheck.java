package io.clickhousex.advice.check.filters;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.catalog.CompactText;
import java.util.List;
import java.util.Optional;

/** LIKE matches a value, but not another that differs from it only in case or spaces. */
public final class PatternSpellingCheck implements CallCheck {
    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("like '\\S*\\p{L}\\S*'") && query.words().namesColumn(type -> type.is("String"));
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        return Comparison.of(call)
                .filter(test -> call.calls("(not)?like")
                        && test.value() instanceof ColumnRef
                        && test.value().type().is("String"))
                .flatMap(test -> query.probe(sql -> """
                    SELECT sum(missed), toJSONString(groupArray(3)(spelling)) FROM (
                        SELECT countIf(v NOT LIKE %3$s) AS missed, minIf(v, v NOT LIKE %3$s) AS spelling
                        FROM (SELECT %1$s AS v %2$s) WHERE trimBoth(v) ILIKE %3$s
                        GROUP BY lowerUTF8(trimBoth(v)) HAVING missed > 0 AND missed < count() ORDER BY missed DESC)""".formatted(
                                sql.of(test.value()), sql.rowsBefore(select, List.of(call)), sql.of(test.constant())))
                        .filter(row -> row.number(0) > 0)
                        .map(row -> Note.measured(call.shown() + " overlooks " + CompactText.count(row.number(0), "row")
                                + " spelt " + NearestValues.shown(row) + ". Use trim("
                                + test.value().shown() + ") " + (call.calls("like") ? "ILIKE." : "NOT ILIKE."))));
    }
}
