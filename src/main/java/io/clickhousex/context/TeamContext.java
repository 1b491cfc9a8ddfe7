package io.clickhousex.context;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.check.Check;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.RoleBoundary;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.context.draft.ContextDraft;
import io.clickhousex.context.folder.ContextFolder;
import io.clickhousex.context.stale.StaleKnowledge;
import io.clickhousex.context.stale.StaleReport;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.SchemaKnowledge;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Adds a team's knowledge to a server, checks it, and drafts it. This is the package's one entry point. */
public final class TeamContext implements AutoCloseable {
    private static final long RESCAN_SECONDS = 1;
    private static final long FIRST_RETRY_SECONDS = 2;

    private final ScheduledExecutorService timer = DaemonThreads.timer("context");
    private final Toolbox standard;
    private final List<ProfileKnowledge> profiles;
    private final ContextToolList tools;

    private TeamContext(Toolbox standard, Gateways gateways, boolean asked, Consumer<String> warn) {
        this.standard = standard;
        profiles = gateways.profiles().stream()
                .map(profile -> new ProfileKnowledge(profile, gateways, warn))
                .toList();
        tools = new ContextToolList(standard, gateways, profiles, asked, warn);
    }

    /** Reads only the READMEs and the saved queries before it returns, and never waits for a database. */
    public static TeamContext start(Toolbox standard, Gateways gateways, Set<Toolset> toolsets, Consumer<String> warn) {
        boolean asked = toolsets.contains(Toolset.CONTEXT);
        TeamContext context = new TeamContext(standard, gateways, asked, warn);
        for (ProfileKnowledge knowledge : context.profiles) {
            Gateway gateway = gateways.of(Optional.of(knowledge.profile().name()));
            knowledge.folder().ifPresent(folder -> gateway.attach(Check.class, new FilterRuleCheck(folder)));
            if (asked || knowledge.folder().isPresent()) {
                gateway.attach(SchemaKnowledge.class, knowledge);
            }
            if (knowledge.hasSharedViews()) {
                context.readViews(knowledge, FIRST_RETRY_SECONDS);
            }
        }
        if (context.profiles.stream().anyMatch(ProfileKnowledge::canChange)) {
            var unused = context.timer.scheduleWithFixedDelay(
                    context::refresh, RESCAN_SECONDS, RESCAN_SECONDS, TimeUnit.SECONDS);
        }
        return context;
    }

    public Toolbox toolbox() {
        // Snapshots and the view of charts serve only tools that take SQL.
        List<TextResource> resources = standard.resources().stream()
                .filter(resource -> tools.takesSql() || resource.name().equals("profiles"))
                .toList();
        boolean canChange = profiles.stream().anyMatch(ProfileKnowledge::canChange);
        return new Toolbox(
                tools.instructions(),
                tools.tools(Optional.empty()),
                resources,
                standard.prompts(),
                standard.vocabulary(),
                standard.plugins(),
                canChange ? Optional.of(tools) : Optional.empty());
    }

    /** Takes up edits now. Files are compared, not watched, since shared and mounted folders send no events. */
    public void refresh() {
        BestEffort.quietly(() -> {
            profiles.forEach(knowledge -> knowledge.folder().ifPresent(ContextFolder::refresh));
            tools.refresh();
            return Optional.empty();
        });
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** What is broken or stale in the context of each profile. */
    public static StaleReport examine(Config config) {
        StaleReport report = new StaleReport();
        try (Gateways served = new Gateways(config);
                Gateways own = operatorGateways(config)) {
            Toolbox standard = StandardTools.toolbox(
                    served, new SnapshotStore(config.snapshotDir()), config.usualExportDir(), config.toolsets());
            try (TeamContext context = new TeamContext(standard, served, false, report::fault)) {
                List<String> toolNames = Stream.concat(
                                standard.tools().stream().map(Tool::name),
                                Stream.of(GetContext.NAME, SavedQueryTools.ONE_FOR_ALL))
                        .toList();
                for (ProfileKnowledge knowledge : context.profiles) {
                    knowledge.folder().ifPresent(ContextFolder::refresh);
                    if (knowledge.canChange()) {
                        new StaleKnowledge(
                                        knowledge.profile(),
                                        inAllRoles(
                                                own,
                                                Optional.of(knowledge.profile().name())),
                                        report)
                                .examine(knowledge.folder(), toolNames);
                    }
                }
            }
        }
        return report;
    }

    /** Writes a first context into the folder, and says what it did. The database is empty for all. */
    public static void draft(
            Config config, Optional<String> profile, String database, Path folder, Consumer<String> say)
            throws IOException {
        try (Gateways own = operatorGateways(config)) {
            new ContextDraft(inAllRoles(own, profile), folder, say).write(database);
        }
    }

    /** Whoever runs a command holds the DSN, so has its login and may see every error in full. */
    private static Gateways operatorGateways(Config config) {
        return new Gateways(
                config.withProfiles(profile ->
                        profile.with(ProfileSettings.FREE_SQL, "true").with(ProfileSettings.CREDENTIALS, "dsn")),
                SystemTrust.of(Environment.ofProcess()),
                () -> RoleBoundary.NONE);
    }

    private static Gateway inAllRoles(Gateways own, Optional<String> profile) {
        Gateway usual = own.of(profile);
        return usual.profile()
                .get(ProfileSettings.ROLE_MAP)
                .map(map -> own.inRoles(usual.profile(), map.allRoles()))
                .orElse(usual);
    }

    /** Tries until the database has answered once, ever more rarely. */
    private void readViews(ProfileKnowledge knowledge, long retrySeconds) {
        DaemonThreads.named("views")
                .newThread(() -> {
                    if (knowledge.readSharedViews()) {
                        tools.refresh();
                    } else if (!timer.isShutdown()) {
                        var unused = timer.schedule(
                                () -> readViews(knowledge, 2 * retrySeconds), retrySeconds, TimeUnit.SECONDS);
                    }
                })
                .start();
    }
}
