package io.clickhousex.context;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.context.QueryCatalogue.OfferedQuery;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.core.CallContext;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.ChangingTools;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.Toolbox;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's tools and instructions, as the profiles' files and views now make them. */
final class ContextToolList implements ChangingTools {
    private record SharedList(List<OfferedQuery> offered, List<Tool> tools, String definitions, long version) {}

    private final Toolbox standard;
    private final Gateways gateways;
    private final List<ProfileKnowledge> profiles;
    private final boolean listsGetContext;
    private final Consumer<String> warn;
    private Set<String> collisions = Set.of();
    private volatile SharedList shared;

    ContextToolList(
            Toolbox standard,
            Gateways gateways,
            List<ProfileKnowledge> profiles,
            boolean asked,
            Consumer<String> warn) {
        this.standard = standard;
        this.gateways = gateways;
        this.profiles = profiles;
        this.warn = warn;
        listsGetContext = asked
                || profiles.stream().anyMatch(knowledge -> knowledge.folder().isPresent());
        shared = rebuild(offered(ProfileKnowledge::queries), "", 0);
    }

    boolean takesSql() {
        return profiles.stream().anyMatch(knowledge -> knowledge.profile().allowsFreeSql());
    }

    /** Takes up what the files and views now hold. */
    synchronized void refresh() {
        List<OfferedQuery> offered = offered(ProfileKnowledge::queries);
        if (!offered.equals(shared.offered())) {
            shared = rebuild(offered, shared.definitions(), shared.version());
        }
    }

    @Override
    public long version() {
        return shared.version();
    }

    @Override
    public List<Tool> tools(Optional<CallContext> caller) {
        List<OfferedQuery> own = offered(knowledge ->
                caller.isPresent() && knowledge.hasOwnViews() ? knowledge.viewsOf(caller.get()) : List.of());
        return own.isEmpty()
                ? shared.tools()
                : tools(Stream.concat(shared.offered().stream(), own.stream()).toList(), collision -> {});
    }

    /** Of the context, only the READMEs: text from the database could be anyone's. */
    @Override
    public String instructions() {
        List<String> parts = new ArrayList<>();
        if (!takesSql()) {
            parts.add("This server takes no SQL. Answer with its saved queries"
                    + (listsGetContext ? ", and look up terms with get_context." : "."));
        } else {
            parts.add(
                    listsGetContext
                            ? standard.instructions()
                                    .replace(
                                            StandardTools.AGENTS_ROOT,
                                            "Look up business terms and tables with get_context before analytical SQL; prefer a saved query that fits.")
                            : standard.instructions());
        }
        profiles.stream()
                .filter(knowledge -> !knowledge.readme().isEmpty())
                .collect(groupingBy(
                        ProfileKnowledge::readme,
                        LinkedHashMap::new,
                        Collectors.mapping(knowledge -> knowledge.profile().name(), joining(", "))))
                .forEach((readme, names) -> parts.add((profiles.size() > 1 ? "On profile " + names + ":\n" : "")
                        + NoteText.brief(readme, GetContext.README_CHARS)));
        return String.join("\n\n", parts);
    }

    private List<OfferedQuery> offered(Function<ProfileKnowledge, List<SavedQuery>> queries) {
        return profiles.stream()
                .flatMap(owner -> queries.apply(owner).stream().map(query -> new OfferedQuery(owner, query)))
                .toList();
    }

    /** An edit to a query's SQL alone is no news to a host. */
    private SharedList rebuild(List<OfferedQuery> offered, String earlier, long version) {
        Set<String> found = new LinkedHashSet<>();
        List<Tool> tools = tools(offered, found::add);
        found.stream().filter(collision -> !collisions.contains(collision)).forEach(warn);
        collisions = found;
        String definitions = tools.stream()
                .map(tool ->
                        tool.name() + tool.description() + tool.inputSchema().json())
                .collect(joining());
        return new SharedList(offered, tools, definitions, definitions.equals(earlier) ? version : version + 1);
    }

    private List<Tool> tools(List<OfferedQuery> offered, Consumer<String> collided) {
        Set<String> taken = new HashSet<>(Set.of(GetContext.NAME, SavedQueryTools.ONE_FOR_ALL));
        standard.tools().forEach(tool -> taken.add(tool.name()));
        QueryCatalogue catalogue = new QueryCatalogue(offered, taken, collided);
        // Where the gateway would refuse every call of a tool, listing it only costs tokens.
        List<Tool> tools = new ArrayList<>(standard.tools().stream()
                .filter(tool -> takesSql() || !tool.arguments().contains(ToolArgument.PROFILE))
                .toList());
        if (listsGetContext || SavedQueryTools.areFolded(catalogue)) {
            tools.add(new GetContext(this::knowledgeOf, catalogue).tool());
        }
        tools.addAll(new SavedQueryTools(catalogue, profiles.size() > 1).tools());
        return List.copyOf(tools);
    }

    /** Without a name it is the default profile, unless that has no DSN and just one profile has context. */
    private ProfileKnowledge knowledgeOf(Optional<String> name) {
        List<ProfileKnowledge> informed =
                profiles.stream().filter(ProfileKnowledge::canChange).toList();
        if (name.isEmpty() && informed.size() == 1 && !profiles.get(0).profile().isConfigured()) {
            return informed.get(0);
        }
        String wanted = gateways.of(name).profile().name();
        return profiles.stream()
                .filter(knowledge -> knowledge.profile().name().equals(wanted))
                .findFirst()
                .orElseThrow();
    }
}
