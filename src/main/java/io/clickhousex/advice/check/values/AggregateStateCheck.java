package io.clickhousex.advice.check.values;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;

/** Says how to read the aggregate states that {@link AggregateStateMask} hides. */
public final class AggregateStateCheck implements ColumnTypeCheck {
    @Override
    public Optional<String> note(ReadOutcome result, CheckedQuery query) {
        List<String> mends = result.columns().stream()
                .filter(AggregateStateMask::holdsState)
                .map(AggregateStateCheck::mend)
                .toList();
        return mends.isEmpty()
                ? Optional.empty()
                : Optional.of(AggregateStateMask.PLACEHOLDER + " stands for a binary aggregate state; select "
                        + NoteText.some(mends) + ", with GROUP BY as needed.");
    }

    private static String mend(ResultColumn column) {
        String name = NoteText.identifier(column.name());
        String merge = NoteText.brief(DataType.stateReader(column.type()).orElseThrow());
        return column.dataType().is("AggregateFunction")
                ? merge + "(" + name + ")"
                : merge + " of the states in " + name;
    }
}
