package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.analysis.SummarizeQuery;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.Toolbox;
import io.clickhousex.tools.chart.ChartQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The one list of this product's tool sets. */
public final class StandardTools {
    private static final String EXPLORE_WITH_SQL =
            "Explore with run_query: system.databases, system.tables (sizes, keys), system.columns; SHOW CREATE for full DDL.";
    private static final String EXPLORE_WITH_SCHEMA =
            "Explore with describe_schema; pass it table before you query one, and values before you filter on text.";
    public static final String AGENTS_ROOT =
            "If a table AGENTS.ROOT (or agents.root) exists, read it before analytical SQL.";

    private StandardTools() {}

    public static Toolbox toolbox(Gateways gateways, SnapshotStore snapshots, Path exports, Set<Toolset> toolsets) {
        // Each is made behind its condition, so that a set that is off loads no class.
        List<ToolProvider> providers =
                new ArrayList<>(List.of(new CoreTools(gateways, snapshots, toolsets.contains(Toolset.ANALYSIS))));
        if (toolsets.contains(Toolset.SCHEMA)) {
            providers.add(new DescribeSchema(gateways));
        }
        if (toolsets.contains(Toolset.STATUS)) {
            providers.add(new ServerStatus(gateways));
            providers.add(new ReviewTable(gateways));
        }
        if (gateways.profiles().stream().anyMatch(Profile::allowsWrites)) {
            providers.add(new RunCommand(gateways));
        }
        if (toolsets.contains(Toolset.EXPORT)) {
            providers.add(new ExportQuery(gateways, exports));
        }
        if (toolsets.contains(Toolset.ANALYSIS)) {
            providers.add(new SummarizeQuery(gateways));
        }
        if (toolsets.contains(Toolset.CHART)) {
            providers.add(new ChartQuery(gateways, exports));
        }
        if (gateways.profiles().stream()
                .anyMatch(profile -> !profile.sharesWith().isEmpty())) {
            providers.replaceAll(provider -> new TakingInputs(provider, gateways));
        }
        return Toolbox.of(instructions(toolsets), providers);
    }

    /** They name only tools that are on. */
    private static String instructions(Set<Toolset> toolsets) {
        return (toolsets.contains(Toolset.SCHEMA) ? EXPLORE_WITH_SCHEMA : EXPLORE_WITH_SQL) + "\n" + AGENTS_ROOT;
    }
}
