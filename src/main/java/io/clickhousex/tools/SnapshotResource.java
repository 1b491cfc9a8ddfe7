package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.Snapshots;
import io.clickhousex.results.UnknownSnapshot;

/** Snapshots by URI. */
final class SnapshotResource {
    private SnapshotResource() {}

    static String uri(String id) {
        return "chx://snapshots/" + id;
    }

    static Resource of(Gateways gateways, Snapshots snapshots) {
        return new Resource(
                uri("{id}"), "snapshot", "[ClickHouse] The rows of a snapshot=true query", "text/csv", (id, call) -> {
                    try {
                        return (call.requester().remote() ? own(gateways, snapshots, id, call) : snapshots)
                                .read(id, call.memory());
                    } catch (UnknownSnapshot unknown) {
                        throw new MissingResource(unknown.getMessage());
                    }
                });
    }

    private static Snapshots own(Gateways gateways, Snapshots all, String id, CallContext call) {
        return gateways.accounts()
                .owning(caller -> all.of(caller).has(id), call)
                .map(all::of)
                .orElseThrow(UnknownSnapshot::new);
    }
}
