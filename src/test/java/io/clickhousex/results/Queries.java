package io.clickhousex.results;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.ReadOutcome;
import io.clickhousex.clickhouse.RowSink;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.testing.OldServerProxy;
import io.clickhousex.testing.TestClickHouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** Reads through the gateway into either kind of result, as a tool would. */
final class Queries implements AutoCloseable {
    static final int BUDGET = 40_000;

    private final Gateways gateways;
    private OldServerProxy proxy;

    record Answer<T>(T body, Optional<String> totals, List<String> notes, long rows, boolean truncated) {
        Answer(ReadOutcome outcome, Rendered<T> rendered) {
            this(rendered.body(), rendered.totals(), rendered.notes(), outcome.rows(), outcome.truncated());
        }
    }

    Queries(String dsn) {
        gateways = new Gateways(Config.of(List.of(Profile.of("prod", Map.of("dsn", dsn)))));
    }

    /** On the shared server as it is, and behind each imitation of an older one. */
    static Stream<Named<Queries>> onEveryRelease() {
        String dsn = TestClickHouse.shared().dsn();
        Stream<Named<Queries>> older = Stream.of(OldServerProxy.Release.values())
                .map(release -> {
                    OldServerProxy proxy = new OldServerProxy(dsn, release);
                    Queries queries = new Queries(proxy.dsn());
                    queries.proxy = proxy;
                    return Named.of(release.name(), queries);
                });
        return Stream.concat(Stream.of(Named.of("current", new Queries(dsn))), older);
    }

    Answer<String> inline(String sql) {
        return inline(sql, 1_000, BUDGET);
    }

    Answer<String> inline(String sql, long maxRows, int maxChars) {
        InlineCsv csv = new InlineCsv(maxChars);
        return new Answer<>(read(sql, maxRows, csv), csv.finish());
    }

    Answer<Snapshot> snapshot(Snapshots snapshots, String sql) {
        try (PendingSnapshot pending = snapshots.create()) {
            return new Answer<>(read(sql, 50_000, pending), pending.finish());
        }
    }

    ReadOutcome read(String sql, long maxRows, RowSink sink) {
        try (Visit visit = gateways.of(Optional.of("prod"))
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return visit.read(Guard.read(sql, Map.of(), visit), maxRows, sink);
        }
    }

    @Override
    public void close() {
        gateways.close();
        if (proxy != null) {
            proxy.close();
        }
    }
}
