package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.results.snapshot.UnknownSnapshot;
import io.clickhousex.tools.api.MissingResource;
import io.clickhousex.tools.api.TextResource;

/** Snapshots by URI. */
final class SnapshotResource {
    private SnapshotResource() {}

    static String uri(String id) {
        return "chx://snapshots/" + id;
    }

    static TextResource of(Gateways gateways, SnapshotStore snapshots) {
        return new TextResource(
                uri("{id}"), "snapshot", "[ClickHouse] The rows of a snapshot=true query", "text/csv", (id, call) -> {
                    try {
                        return (call.requester().remote() ? own(gateways, snapshots, id, call) : snapshots)
                                .read(id, call.memory());
                    } catch (UnknownSnapshot unknown) {
                        throw new MissingResource(unknown.getMessage());
                    }
                });
    }

    private static SnapshotStore own(Gateways gateways, SnapshotStore all, String id, CallContext call) {
        return gateways.accounts()
                .owning(caller -> all.of(caller).has(id), call)
                .map(all::of)
                .orElseThrow(UnknownSnapshot::new);
    }
}
