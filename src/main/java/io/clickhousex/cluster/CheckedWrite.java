package io.clickhousex.cluster;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.WriteOutcome;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.UnknownOutcome;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/**
 * A write that ran, with what it did not reach. The statement is sent as it was given.
 *
 * @param reach notes on the nodes that it has not reached, or not yet
 * @param written empty where ClickHouse's figures are wrong and cannot be put right
 */
public record CheckedWrite(WriteOutcome outcome, Optional<Written> written, List<String> reach) {
    private static final Duration LOOKUP_TIME = Duration.ofSeconds(4);
    private static final List<String> ALONE = List.of("no other nodes");

    /** What a write stored. */
    public record Written(long rows, long bytes) {}

    public static CheckedWrite run(GatewayCall call, WriteStatement statement, Supplier<WriteOutcome> write) {
        // Asked first, since a write of unknown outcome may leave no server to ask.
        Optional<ClusterLayout> layout = layout(call);
        boolean isAlone = layout.filter(
                        known -> known.hasOtherNodes() || !known.distributed().isEmpty())
                .isEmpty();
        if (isAlone) {
            WriteOutcome outcome = write.get();
            if (statement.isInsert() || !Strings.CI.contains(statement.text(), "Distributed")) {
                // A write empties the cache, but gives a lone server no neighbours.
                call.cache().recall(ALONE, () -> true);
            }
            return asReported(outcome, List.of());
        }
        WriteOutcome outcome;
        try {
            outcome = write.get();
        } catch (UnknownOutcome unknown) {
            throw layout.get().hasOtherNodes() ? traced(unknown, layout.get()) : unknown;
        } catch (QueryFailure failure) {
            try (GatewayCall brief = call.within(LOOKUP_TIME)) {
                throw new WriteReach(brief, layout.get(), statement).explain(failure);
            }
        }
        try (GatewayCall brief = call.within(LOOKUP_TIME)) {
            return new WriteReach(brief, layout.get(), statement).of(outcome);
        }
    }

    /** For a reply that shows the count. */
    public List<String> notes(WriteStatement statement) {
        List<String> onCount = written.isPresent()
                ? outcome.notes(statement)
                : List.of("No count is given, since ClickHouse counts some of these rows twice.");
        return Stream.concat(reach.stream(), onCount.stream()).toList();
    }

    static CheckedWrite asReported(WriteOutcome outcome, List<String> notes) {
        return new CheckedWrite(outcome, Optional.of(new Written(outcome.rows(), outcome.bytes())), notes);
    }

    private static Optional<ClusterLayout> layout(GatewayCall call) {
        if (call.cache().knows(ALONE)) {
            return Optional.empty();
        }
        // A server that cannot be reached fails here, and is not waited for twice.
        call.login();
        try (GatewayCall brief = call.within(LOOKUP_TIME)) {
            return ClusterLayout.of(brief);
        }
    }

    private static UserException traced(UnknownOutcome unknown, ClusterLayout layout) {
        String cluster = layout.chosenName().map(SqlQuoting::literal).orElse("<cluster>");
        return unknown.tracedBy("check the data, or run SELECT type, exception FROM clusterAllReplicas(" + cluster
                        + ", system.query_log) WHERE query_id = " + SqlQuoting.literal(unknown.queryId()) + ",")
                .before(
                        "Each node logs only its own queries, and some seconds late, so finding nothing on one proves nothing.");
    }
}
