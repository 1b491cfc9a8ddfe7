package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.results.snapshot.UnknownSnapshot;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolProvider;
import java.util.List;

/** The three tools that are always on. */
record CoreTools(Gateways gateways, SnapshotStore snapshots, boolean canSummarize) implements ToolProvider {
    @Override
    public List<Tool> tools() {
        return List.of(
                new ListProfiles(gateways).tool(),
                new RunQuery(gateways, snapshots, canSummarize).tool(),
                new AnalyzeQuery(gateways).tool());
    }

    @Override
    public List<TextResource> resources() {
        return List.of(new ListProfiles(gateways).resource(), snapshotResource());
    }

    static String snapshotUri(String id) {
        return "chx://snapshots/" + id;
    }

    private TextResource snapshotResource() {
        return new TextResource(
                snapshotUri("{id}"),
                "snapshot",
                "[ClickHouse] The rows of a snapshot=true query",
                "text/csv",
                (id, call) -> ownedBy(call, id).read(id, call.memory()));
    }

    private SnapshotStore ownedBy(CallContext call, String id) {
        var unused = gateways.profilesFor(call.requester());
        if (!call.requester().remote()) {
            return snapshots;
        }
        return gateways.logins()
                .owning(caller -> snapshots.of(caller).has(id), call)
                .map(snapshots::of)
                .orElseThrow(UnknownSnapshot::new);
    }
}
