package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolProvider;
import java.util.List;

/** The three tools that are always on. */
record CoreTools(Gateways gateways, SnapshotStore snapshots) implements ToolProvider {
    @Override
    public List<Tool> tools() {
        return List.of(
                new ListProfiles(gateways.profiles()).tool(),
                new RunQuery(gateways, snapshots).tool(),
                new AnalyzeQuery(gateways).tool());
    }

    @Override
    public List<TextResource> resources() {
        return List.of(new ListProfiles(gateways.profiles()).resource(), SnapshotResource.of(gateways, snapshots));
    }
}
