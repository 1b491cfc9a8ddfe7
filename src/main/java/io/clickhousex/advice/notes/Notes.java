package io.clickhousex.advice.notes;

import io.clickhousex.catalog.files.FileNotes;
import io.clickhousex.clickhouse.QueryFailure;
import io.clickhousex.clickhouse.ReadOutcome;
import io.clickhousex.clickhouse.RowSink;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.core.Failure;
import io.clickhousex.sql.ReadKind;
import io.clickhousex.sql.ReadStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Notes on a query and its result, and help with its error. A check that fails is left out; none throws. */
public final class Notes {
    private static final Duration CHECK_TIME = Duration.ofSeconds(3);

    private Notes() {}

    /** What may make the statement's answer wrong. It need not have run. */
    public static List<String> onQuery(Visit visit, ReadStatement statement) {
        List<String> notes = new ArrayList<>();
        try (Visit brief = visit.within(CHECK_TIME)) {
            if (visit.profile().isEmbedded()) {
                BestEffort.quietly(() -> Optional.of(FileNotes.on(brief, statement)))
                        .ifPresent(notes::addAll);
            }
            if (statement.kind() == ReadKind.SELECT) {
                BestEffort.quietly(() -> Optional.of(new FinalCheck(brief).notes(statement)))
                        .ifPresent(notes::addAll);
            }
        }
        return notes;
    }

    /** Those, and how to read the values of a result that went through {@link #hidingStates}. */
    public static List<String> onResult(Visit visit, ReadStatement statement, ReadOutcome outcome) {
        List<String> notes = new ArrayList<>(onQuery(visit, statement));
        if (outcome.rows() > 0) {
            States.note(outcome.columns()).ifPresent(notes::add);
            TimeZones.note(outcome).ifPresent(notes::add);
            TupleFields.note(outcome.columns()).ifPresent(notes::add);
        }
        return notes;
    }

    /** Those on the query, and the zone of the times in its file, whose aggregate states are kept whole. */
    public static List<String> onExport(Visit visit, ReadStatement statement, Optional<ReadOutcome> outcome) {
        List<String> notes = new ArrayList<>(onQuery(visit, statement));
        outcome.filter(read -> read.rows() > 0).flatMap(TimeZones::note).ifPresent(notes::add);
        return notes;
    }

    /** For a file that holds each tuple as text, without its fields' names. */
    public static Optional<String> onTuples(ReadOutcome outcome) {
        return outcome.rows() > 0 ? TupleFields.note(outcome.columns()) : Optional.empty();
    }

    /** Only those on files that the engine misreads. */
    public static List<String> onFiles(Visit visit, ReadStatement statement) {
        try (Visit brief = visit.within(CHECK_TIME)) {
            return BestEffort.quietly(() -> Optional.of(FileNotes.on(brief, statement)))
                    .orElse(List.of());
        }
    }

    /** Passes rows on, with a placeholder for each {@code AggregateFunction} state. */
    public static RowSink hidingStates(RowSink sink) {
        return new States(sink);
    }

    /** Does the work. If the server rejects the statement, its error is cut to the cause and given a mend. */
    public static <T> T helping(Visit visit, ReadStatement statement, Supplier<T> work) {
        try {
            return work.get();
        } catch (QueryFailure failure) {
            try (Visit brief = visit.within(CHECK_TIME)) {
                Failure worded = BestEffort.quietly(
                                () -> new Errors(new NearestNames(brief), statement).reword(failure))
                        .map(Failure::new)
                        .orElse(failure);
                throw visit.profile().isEmbedded()
                        ? BestEffort.quietly(() ->
                                        Optional.of(FileNotes.explain(brief, statement, failure, worded.getMessage())))
                                .map(Failure::new)
                                .orElse(worded)
                        : worded;
            }
        }
    }
}
