package io.clickhousex.context;

import static java.util.stream.Collectors.joining;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.context.folder.ContextFolder;
import io.clickhousex.context.folder.ContextSection;
import io.clickhousex.context.folder.ParameterisedViews;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.context.folder.SavedQueryReader;
import io.clickhousex.context.search.TopicSearch;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.tools.SchemaKnowledge;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** All that is known for one profile: its folder, its views and its {@code AGENTS.ROOT}. */
final class ProfileKnowledge implements SchemaKnowledge {
    private static final int TABLE_CHARS = 3_000;
    private static final int SEARCH_CHARS = 1_000;
    private static final Duration VIEWS_LIFE = Duration.ofSeconds(5);
    private static final Duration VIEWS_PATIENCE = Duration.ofSeconds(3);

    private final Profile profile;
    private final Gateways gateways;
    private final Optional<ContextFolder> folder;
    private final Consumer<String> warn;
    private final Set<String> told = ConcurrentHashMap.newKeySet();
    private volatile List<SavedQuery> sharedViews = List.of();
    private volatile String viewsText = "";
    private volatile long viewsReadAt = System.nanoTime();

    ProfileKnowledge(Profile profile, Gateways gateways, Consumer<String> warn) {
        this.profile = profile;
        this.gateways = gateways;
        this.warn = warn;
        folder = profile.get(ProfileSettings.CONTEXT)
                .map(path -> new ContextFolder(path, profile.allowsFreeSql(), warn));
    }

    Profile profile() {
        return profile;
    }

    Optional<ContextFolder> folder() {
        return folder;
    }

    String readme() {
        return folder.map(ContextFolder::readme).orElse("");
    }

    GatewayCall begin(CallContext call) {
        return gateway(call).beginVetted(call);
    }

    /** Throws a {@link UserException} for a caller who may not use the profile. */
    Gateway gateway(CallContext call) {
        return gateways.of(Optional.of(profile.name()), call);
    }

    /** Those of the files, and those of the views that every caller is offered. */
    List<SavedQuery> queries() {
        return Stream.concat(folder.stream().flatMap(files -> files.queries().stream()), sharedViews.stream())
                .toList();
    }

    /** Whether it has views, and what a caller may see of them depends on who calls. */
    boolean hasOwnViews() {
        return hasViews() && (profile.logsInAsCaller() || profile.mapsRoles());
    }

    boolean hasSharedViews() {
        return hasViews() && !hasOwnViews();
    }

    /** Whether it has a folder or views. */
    boolean canChange() {
        return folder.isPresent() || hasViews();
    }

    private boolean hasViews() {
        return !profile.get(ProfileSettings.VIEW_TOOLS).isEmpty();
    }

    /** None for a caller whose login is missing or refused. */
    List<SavedQuery> viewsOf(CallContext caller) {
        try (GatewayCall call = begin(caller.with(message -> {}, Confirmation.UNAVAILABLE));
                GatewayCall brief = call.forExactly(VIEWS_PATIENCE)) {
            return call.cache()
                    .recall(
                            List.of("view tools"),
                            () -> ParameterisedViews.of(
                                    brief, new SavedQueryReader(profile.allowsFreeSql(), this::warnOnce)));
        } catch (UserException unseen) {
            return List.of();
        }
    }

    /** Returns whether the database answered. */
    boolean readSharedViews() {
        viewsReadAt = System.nanoTime();
        try (GatewayCall call = begin(CallContext.detached())) {
            List<SavedQuery> views =
                    ParameterisedViews.of(call, new SavedQueryReader(profile.allowsFreeSql(), this::warnOnce));
            String text = views.stream()
                    .map(view -> view.sql() + view.passage().body())
                    .collect(joining());
            if (!text.equals(viewsText)) {
                sharedViews = views;
                viewsText = text;
            }
            return true;
        } catch (UserException failure) {
            warnOnce("The view_tools of profile '" + profile.name() + "' could not be read. " + failure.getMessage());
            return false;
        }
    }

    /** After a call that has used the database anyway, since it is never polled. */
    void rereadViewsSoon() {
        if (hasSharedViews() && System.nanoTime() - viewsReadAt > VIEWS_LIFE.toNanos()) {
            viewsReadAt = System.nanoTime();
            DaemonThreads.named("views").newThread(this::readSharedViews).start();
        }
    }

    /** An embedded engine that keeps nothing and takes no writes has no such table, and need not start. */
    AgentsRootTable agentsRoot(CallContext call) {
        Gateway gateway = gateway(call);
        if (profile.isEmbedded()
                && !profile.allowsWrites()
                && profile.dsn().embedded().flatMap(EmbeddedDsn::dataFolder).isEmpty()) {
            return AgentsRootTable.ABSENT;
        }
        try (GatewayCall open = gateway.beginVetted(call)) {
            return AgentsRootTable.of(open);
        }
    }

    Stream<ContextSection> sections(AgentsRootTable root) {
        return Stream.concat(
                folder.stream()
                        .flatMap(files -> Stream.concat(files.sections().stream(), files.dbtSections().stream())),
                root.sections().stream());
    }

    @Override
    public List<String> about(TableName table, GatewayCall call) {
        return new TopicSearch("filter")
                .show(
                        sections(AgentsRootTable.of(call))
                                .filter(section -> section.isAbout(table))
                                .map(ContextSection::passage)
                                .toList(),
                        TABLE_CHARS);
    }

    @Override
    public List<String> matching(String words, GatewayCall call) {
        TopicSearch search = new TopicSearch(words);
        return search.show(
                search.rank(sections(AgentsRootTable.of(call))
                        .map(ContextSection::passage)
                        .toList()),
                SEARCH_CHARS);
    }

    private void warnOnce(String warning) {
        if (told.add(warning)) {
            warn.accept(warning);
        }
    }
}
