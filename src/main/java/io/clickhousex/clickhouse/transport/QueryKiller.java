package io.clickhousex.clickhouse.transport;

import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.clickhouse.rows.TsvReader;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.KillStatement;
import io.clickhousex.sql.ReadStatement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;

/** Stops a query with {@code KILL QUERY}, which behind a balancer may reach a node that does not run it. */
final class QueryKiller {
    private static final Duration KILL_TIME = Duration.ofMillis(1_500);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int WAITS_FOR_START = 2;
    private static final int MOST_TRIES = 16;

    /** The node, whether it runs the query, and how many nodes it knows of, which is 0 if the login may not ask. */
    private static final String LOOK = """
            SELECT hostName() || ':' || toString(tcpPort()), (SELECT count() FROM system.processes WHERE query_id = {id:String}), %s""";

    private static final String NODES = "(SELECT greatest(uniqExact(host_name, port), 1) FROM system.clusters)";

    private final RequestSender sender;
    private volatile boolean reachesOneNode;
    private volatile boolean mayCountNodes = true;

    QueryKiller(RequestSender sender) {
        this.sender = sender;
    }

    /** Whether the query is known to have ended, or to have been told to. */
    boolean kill(QueryExchange victim) {
        Deadline deadline = Deadline.after(KILL_TIME, "KILL QUERY", new Cancellation());
        try {
            for (int waits = 0; !send(victim, false, deadline); waits++) {
                if (victim.wasAnswered()) {
                    // Where the closed connection stops it too, there is no need to look.
                    return victim.request().stopsOnClose() || search(victim, deadline) != Search.UNKNOWN;
                }
                // A query that has not answered may be yet to start.
                if (waits == WAITS_FOR_START || !deadline.pause(PAUSE)) {
                    return search(victim, deadline) == Search.KILLED;
                }
            }
            return true;
        } catch (UserException | RejectedExecutionException refusedLateOrShutDown) {
            return false;
        }
    }

    private enum Search {
        KILLED,
        NOT_RUNNING,
        UNKNOWN
    }

    private Search search(QueryExchange victim, Deadline deadline) {
        if (reachesOneNode) {
            return Search.NOT_RUNNING;
        }
        Set<String> seen = new HashSet<>();
        boolean sawAll = false;
        for (int tries = 0; tries < MOST_TRIES && !sawAll; tries++) {
            List<String> look = look(victim, deadline);
            if (!look.get(1).equals("0")) {
                return IntStream.range(0, MOST_TRIES).anyMatch(again -> send(victim, true, deadline))
                        ? Search.KILLED
                        : Search.UNKNOWN;
            }
            seen.add(look.get(0));
            sawAll = look.get(2).equals(Integer.toString(seen.size()));
        }
        reachesOneNode = seen.size() == 1;
        return sawAll || reachesOneNode ? Search.NOT_RUNNING : Search.UNKNOWN;
    }

    private List<String> look(QueryExchange victim, Deadline deadline) {
        boolean counts = mayCountNodes;
        ReadStatement look = Guard.internal(LOOK.formatted(counts ? NODES : "0"), Map.of("id", victim.id()));
        try {
            return sender.aside(new QueryRequest(look, Map.of(), QueryRequest.TSV), true, deadline, exchange -> {
                TextResult result = new TextResult();
                new TsvReader(exchange.body()).readAll(result);
                return result.rows().get(0);
            });
        } catch (QueryFailure failure) {
            if (!counts) {
                throw failure;
            }
            mayCountNodes = false;
            return look(victim, deadline);
        }
    }

    /** Whether the node that got the kill had the query. */
    private boolean send(QueryExchange victim, boolean newConnection, Deadline deadline) {
        QueryRequest request = new QueryRequest(new KillStatement(victim.id()), Map.of(), "TabSeparated");
        for (int staleAllowed = RequestSender.STALE_RETRIES; ; staleAllowed--) {
            try {
                return sender.aside(request, newConnection, deadline, QueryExchange::drain) > 0;
            } catch (ConnectionFailure failure) {
                if (failure.kind() != ConnectionFailure.Kind.DROPPED || staleAllowed == 0) {
                    throw failure;
                }
            }
        }
    }
}
