package io.clickhousex.advice.check.values;

import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import java.util.Optional;
import java.util.stream.Stream;

/** A note that follows from the types of a result's columns, and is worth nothing without rows. */
interface ColumnTypeCheck extends Check {
    Optional<String> note(ReadOutcome result, CheckedQuery query);

    @Override
    default boolean suspects(CheckedQuery query) {
        return query.result().filter(result -> result.outcome().rows() > 0).isPresent();
    }

    @Override
    default Stream<Note> inspect(CheckedQuery query) {
        return note(query.result().orElseThrow().outcome(), query).map(Note::readingAid).stream();
    }

    @Override
    default boolean quotesNoData() {
        return true;
    }
}
