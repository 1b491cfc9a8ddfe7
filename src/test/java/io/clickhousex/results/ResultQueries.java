package io.clickhousex.results;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.snapshot.PendingSnapshot;
import io.clickhousex.results.snapshot.Snapshot;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.sql.Guard;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.OldServerProxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** Reads through the gateway into either kind of result, as a tool would. */
public final class ResultQueries implements AutoCloseable {
    static final int BUDGET = 40_000;

    private final Gateways gateways;
    private OldServerProxy proxy;

    public record Answer<T>(T body, Optional<String> totals, List<String> notes, long rows, boolean truncated) {
        Answer(ReadOutcome outcome, RenderedResult<T> rendered) {
            this(rendered.body(), rendered.totals(), rendered.notes(), outcome.rows(), outcome.truncated());
        }
    }

    public ResultQueries(String dsn) {
        gateways = new Gateways(Config.of(List.of(Profile.of("prod", Map.of("dsn", dsn)))));
    }

    /** On the shared server as it is, and behind each imitation of an older one. */
    static Stream<Named<ResultQueries>> onEveryRelease() {
        String dsn = TestClickHouse.shared().dsn();
        Stream<Named<ResultQueries>> older = Stream.of(OldServerProxy.Release.values())
                .map(release -> {
                    OldServerProxy proxy = new OldServerProxy(dsn, release);
                    ResultQueries queries = new ResultQueries(proxy.dsn());
                    queries.proxy = proxy;
                    return Named.of(release.name(), queries);
                });
        return Stream.concat(Stream.of(Named.of("current", new ResultQueries(dsn))), older);
    }

    Answer<String> inline(String sql) {
        return inline(sql, 1_000, BUDGET);
    }

    Answer<String> inline(String sql, long maxRows, int maxChars) {
        InlineCsv csv = new InlineCsv(maxChars);
        return new Answer<>(read(sql, maxRows, csv), csv.finish());
    }

    public Answer<Snapshot> snapshot(SnapshotStore snapshots, String sql) {
        try (PendingSnapshot pending = snapshots.create()) {
            return new Answer<>(read(sql, 50_000, pending), pending.finish());
        }
    }

    public ReadOutcome read(String sql, long maxRows, RowSink sink) {
        try (GatewayCall call = gateways.of(Optional.of("prod"))
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return call.read(Guard.read(sql, Map.of(), new Catalog(call)), maxRows, sink);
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
