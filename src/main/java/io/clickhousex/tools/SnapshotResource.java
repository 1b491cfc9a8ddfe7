package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.results.snapshot.UnknownSnapshot;
import io.clickhousex.tools.api.TextResource;

/** Snapshots by URI. */
final class SnapshotResource {
    private SnapshotResource() {}

    static String uri(String id) {
        return "chx://snapshots/" + id;
    }

    static TextResource of(Gateways gateways, SnapshotStore snapshots) {
        return new TextResource(
                uri("{id}"),
                "snapshot",
                "[ClickHouse] The rows of a snapshot=true query",
                "text/csv",
                (id, call) -> ownedBy(call, gateways, snapshots, id).read(id, call.memory()));
    }

    private static SnapshotStore ownedBy(CallContext call, Gateways gateways, SnapshotStore all, String id) {
        if (!call.requester().remote()) {
            return all;
        }
        return gateways.logins()
                .owning(caller -> all.of(caller).has(id), call)
                .map(all::of)
                .orElseThrow(UnknownSnapshot::new);
    }
}
