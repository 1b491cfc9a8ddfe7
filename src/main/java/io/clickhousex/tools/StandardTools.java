package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The one list of this product's tools and resources. */
public final class StandardTools {
    private static final String EXPLORE_WITH_SQL =
            "Explore with run_query: system.databases, system.tables (sizes, keys), system.columns; SHOW CREATE for full DDL.";
    private static final String EXPLORE_WITH_SCHEMA =
            "Explore with describe_schema; pass it table before you query one, and values before you filter on text.";
    public static final String AGENTS_ROOT =
            "If a table AGENTS.ROOT (or agents.root) exists, read it before analytical SQL.";

    private StandardTools() {}

    public static Toolbox toolbox(Gateways gateways, SnapshotStore snapshots, Path exports, Set<Toolset> toolsets) {
        ListProfiles profiles = new ListProfiles(gateways.profiles());
        List<Tool> tools = new ArrayList<>();
        tools.add(profiles.tool());
        tools.add(new RunQuery(gateways, snapshots).tool());
        tools.add(new AnalyzeQuery(gateways).tool());
        if (toolsets.contains(Toolset.SCHEMA)) {
            tools.add(new DescribeSchema(gateways).tool());
        }
        if (toolsets.contains(Toolset.STATUS)) {
            tools.add(new ServerStatus(gateways).tool());
        }
        RunCommand command = new RunCommand(gateways);
        if (command.isOffered()) {
            tools.add(command.tool());
        }
        if (toolsets.contains(Toolset.EXPORT)) {
            tools.add(new ExportQuery(gateways, exports).tool());
        }
        return new Toolbox(
                instructions(toolsets),
                List.copyOf(tools),
                List.of(profiles.resource(), SnapshotResource.of(gateways, snapshots)));
    }

    /** They name only tools that are on. */
    private static String instructions(Set<Toolset> toolsets) {
        return (toolsets.contains(Toolset.SCHEMA) ? EXPLORE_WITH_SCHEMA : EXPLORE_WITH_SQL) + "\n" + AGENTS_ROOT;
    }
}
