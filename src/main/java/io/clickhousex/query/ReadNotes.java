package io.clickhousex.query;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.check.AggregateStateMask;
import io.clickhousex.advice.check.TimeZoneCheck;
import io.clickhousex.advice.check.TupleFieldCheck;
import io.clickhousex.advice.check.stale.FinalCheck;
import io.clickhousex.advice.errors.ErrorExplainer;
import io.clickhousex.advice.errors.NearestNames;
import io.clickhousex.catalog.files.FileNotes;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.rules.ReadKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Notes on a query and its result, and help with its error. A check that fails is left out; none throws. */
public final class ReadNotes {
    private static final Duration CHECK_TIME = Duration.ofSeconds(3);

    private ReadNotes() {}

    /** What may make the statement's answer wrong. It need not have run. */
    public static List<String> onQuery(GatewayCall visit, ReadStatement statement) {
        List<String> notes = new ArrayList<>();
        try (GatewayCall brief = visit.within(CHECK_TIME)) {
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
    public static List<String> onResult(GatewayCall visit, ReadStatement statement, ReadOutcome outcome) {
        List<String> notes = new ArrayList<>(onQuery(visit, statement));
        if (outcome.rows() > 0) {
            AggregateStateMask.note(outcome.columns()).ifPresent(notes::add);
            TimeZoneCheck.note(outcome).ifPresent(notes::add);
            TupleFieldCheck.note(outcome.columns()).ifPresent(notes::add);
        }
        return notes;
    }

    /** Those on the query, and the zone of the times in its file, whose aggregate states are kept whole. */
    public static List<String> onExport(GatewayCall visit, ReadStatement statement, Optional<ReadOutcome> outcome) {
        List<String> notes = new ArrayList<>(onQuery(visit, statement));
        outcome.filter(read -> read.rows() > 0).flatMap(TimeZoneCheck::note).ifPresent(notes::add);
        return notes;
    }

    /** For a file that holds each tuple as text, without its fields' names. */
    public static Optional<String> onTuples(ReadOutcome outcome) {
        return outcome.rows() > 0 ? TupleFieldCheck.note(outcome.columns()) : Optional.empty();
    }

    /** Only those on files that the engine misreads. */
    public static List<String> onFiles(GatewayCall visit, ReadStatement statement) {
        try (GatewayCall brief = visit.within(CHECK_TIME)) {
            return BestEffort.quietly(() -> Optional.of(FileNotes.on(brief, statement)))
                    .orElse(List.of());
        }
    }

    /** Passes rows on, with a placeholder for each {@code AggregateFunction} state. */
    public static RowSink hidingStates(RowSink sink) {
        return new AggregateStateMask(sink);
    }

    /** Does the work. If the server rejects the statement, its error is cut to the cause and given a mend. */
    public static <T> T helping(GatewayCall visit, ReadStatement statement, Supplier<T> work) {
        try {
            return work.get();
        } catch (QueryFailure failure) {
            try (GatewayCall brief = visit.within(CHECK_TIME)) {
                UserException worded = BestEffort.quietly(
                                () -> new ErrorExplainer(new NearestNames(brief), statement).reword(failure))
                        .map(UserException::new)
                        .orElse(failure);
                throw visit.profile().isEmbedded()
                        ? BestEffort.quietly(() ->
                                        Optional.of(FileNotes.explain(brief, statement, failure, worded.getMessage())))
                                .map(UserException::new)
                                .orElse(worded)
                        : worded;
            }
        }
    }
}
