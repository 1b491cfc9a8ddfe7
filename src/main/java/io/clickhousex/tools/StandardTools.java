package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Toolset;
import io.clickhousex.results.Snapshots;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The one list of this product's tools and resources. */
public final class StandardTools {
    private static final String INSTRUCTIONS = """
            Explore with run_query: system.databases, system.tables (sizes, keys), system.columns; SHOW CREATE for full DDL.
            If a table AGENTS.ROOT (or agents.root) exists, read it before analytical SQL.""";

    private StandardTools() {}

    public static Toolbox toolbox(Gateways gateways, Snapshots snapshots, Path exports, Set<Toolset> toolsets) {
        ListProfiles profiles = new ListProfiles(gateways.profiles());
        List<Tool> tools = new ArrayList<>();
        tools.add(profiles.tool());
        tools.add(new RunQuery(gateways, snapshots).tool());
        tools.add(new AnalyzeQuery(gateways).tool());
        RunCommand command = new RunCommand(gateways);
        if (command.isOffered()) {
            tools.add(command.tool());
        }
        if (toolsets.contains(Toolset.EXPORT)) {
            tools.add(new ExportQuery(gateways, exports).tool());
        }
        return new Toolbox(
                INSTRUCTIONS, List.copyOf(tools), List.of(profiles.resource(), SnapshotResource.of(snapshots)));
    }
}
