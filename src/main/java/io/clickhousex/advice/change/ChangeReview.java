package io.clickhousex.advice.change;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.ChangeReader;
import io.clickhousex.sql.change.MaskedStatement;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a write would do, found without running it.
 *
 * @param findings the harmful ones first
 * @param harm the first operation that would lose data or break inserts, or that could and was not measured
 * @param edits its DELETE and UPDATE commands
 * @param matchedRows how many rows those match, each command counted by itself. Empty unless all rows were seen
 * @param syntaxError why the server could not read the statement
 */
public record ChangeReview(
        List<String> findings,
        Optional<String> harm,
        List<Change.RowEdit> edits,
        Optional<Long> matchedRows,
        Optional<QueryFailure> syntaxError) {
    public static final ChangeReview NONE =
            new ChangeReview(List.of(), Optional.empty(), List.of(), Optional.empty(), Optional.empty());

    private static final String FORMAT = "SELECT formatQuerySingleLine(%(sql)s)";

    public static ChangeReview of(
            GatewayCall call,
            WriteStatement statement,
            Map<String, ? extends @Nullable Object> parameters,
            List<ChangeHazard<?>> hazards) {
        // Another client may have changed the schema a moment ago.
        call.distrustCache();
        MaskedStatement masked = MaskedStatement.of(statement.text(), statement.parameters());
        List<Change> changes;
        try {
            changes =
                    ChangeReader.read(masked.restore(call.text(Guard.internal(FORMAT, Map.of("sql", masked.text())))));
        } catch (UserException failure) {
            return unread(statement, HazardRunner.measurable(call, failure));
        }
        ChangeProbe probe = new ChangeProbe(call, parameters, statement.inputs());
        HazardRunner runner = new HazardRunner(hazards, probe);
        Optional<String> harm = Optional.empty();
        for (Change change : changes) {
            if (runner.findsHarm(change) && harm.isEmpty()) {
                harm = Optional.of(change.verb());
            }
        }
        List<Change.RowEdit> edits = changes.stream()
                .filter(Change.RowEdit.class::isInstance)
                .map(Change.RowEdit.class::cast)
                .toList();
        return new ChangeReview(runner.findings(), harm, edits, matched(edits, probe), Optional.empty());
    }

    private static ChangeReview unread(WriteStatement statement, UserException failure) {
        String verb = Tokens.until(statement.text(), Map.of(), first -> first.size() == 1)
                .keyword(0);
        return new ChangeReview(
                List.of("Not measured: what the statement would do. " + ChangeFinding.cause(failure) + "."),
                Optional.of(verb).filter(word -> !word.matches("INSERT|WITH|CREATE")),
                List.of(),
                Optional.empty(),
                failure instanceof QueryFailure reported && reported.code() == ErrorCodes.SYNTAX_ERROR
                        ? Optional.of(reported)
                        : Optional.empty());
    }

    private static Optional<Long> matched(List<Change.RowEdit> edits, ChangeProbe probe) {
        return edits.isEmpty()
                ? Optional.empty()
                : BestEffort.quietly(() -> Optional.of(edits.stream()
                                .mapToLong(edit -> probe.rows(edit.target())
                                        .matching(edit.filter())
                                        .rows())
                                .sum()))
                        .filter(rows -> probe.takeUnseen().isEmpty());
    }
}
