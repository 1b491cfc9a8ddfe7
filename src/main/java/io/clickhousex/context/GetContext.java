package io.clickhousex.context;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.context.folder.ContextSection;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.context.search.TopicSearch;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The tool that gives a profile's README and index, or what the team has written on one topic. */
record GetContext(Function<Optional<String>, ProfileKnowledge> profiles, QueryCatalogue catalogue) {
    static final String NAME = "get_context";
    static final int README_CHARS = 2_000;

    /** Leaves 300 of 4,000 for keys and notes. */
    private static final int ROOM = 3_700;

    private static final int MAX_TOPIC_CHARS = 500;
    private static final ToolArgument TOPIC =
            ToolArgument.optional("topic", JsonSchema.TEXT, "A term or table; without it, an index");
    private static final JsonSchema RESULT = JsonSchema.object()
            .optional("readme", JsonSchema.TEXT)
            .optional("index", JsonSchema.LINES)
            .optional("sections", JsonSchema.LINES)
            .optional("saved_queries", JsonSchema.LINES)
            .optional("notes", JsonSchema.LINES);

    Tool tool() {
        return Tool.of(NAME, Tool.Effect.READS, this::call)
                .describedAs("[ClickHouse] The team's definitions, rules and saved queries.")
                .taking(TOPIC, ToolArgument.PROFILE)
                .returning(RESULT);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        Optional<String> topic = arguments.optionalText(TOPIC);
        if (topic.orElse("").length() > MAX_TOPIC_CHARS) {
            throw new UserException("'topic' is over " + MAX_TOPIC_CHARS + " characters. Shorten it.");
        }
        ProfileKnowledge knowledge = profiles.apply(arguments.optionalText(ToolArgument.PROFILE));
        AgentsRootTable root = knowledge.agentsRoot(call);
        knowledge.rereadViewsSoon();
        ReplyBuilder reply =
                topic.isPresent() ? onTopic(knowledge, root, new TopicSearch(topic.get())) : overview(knowledge, root);
        root.gap().ifPresent(reply::note);
        return ToolReply.of(reply.fields());
    }

    private ReplyBuilder overview(ProfileKnowledge knowledge, AgentsRootTable root) {
        String readme = TopicSearch.cut(NoteText.brief(knowledge.readme(), README_CHARS), ROOM * 2 / 3);
        boolean showsReadme = readme.equals(knowledge.readme());
        List<String> titles = knowledge
                .sections(root)
                .filter(section -> !showsReadme
                        || knowledge
                                .folder()
                                .filter(folder -> folder.isReadme(section))
                                .isEmpty())
                .map(section -> NoteText.brief(section.passage().title(), 80))
                .distinct()
                .toList();
        List<String> names =
                catalogue.of(knowledge).stream().map(SavedQuery::name).toList();
        int room = ROOM - Json.write(readme).length();
        List<String> queries = CompactText.within(
                names, Math.max(room / 2, room - Json.write(titles).length()));
        List<String> index =
                CompactText.within(titles, room - Json.write(queries).length());
        ReplyBuilder reply =
                new ReplyBuilder().put("readme", readme).put("index", index).put("saved_queries", queries);
        if (readme.isEmpty() && titles.isEmpty() && names.isEmpty()) {
            return reply.note("This profile has no context.");
        }
        return noting(reply, titles.size() - index.size() + names.size() - queries.size(), "Pass a topic.");
    }

    private ReplyBuilder onTopic(ProfileKnowledge knowledge, AgentsRootTable root, TopicSearch search) {
        List<TopicPassage> sections = search.rank(
                knowledge.sections(root).map(ContextSection::passage).toList());
        List<TopicPassage> queries = search.rank(
                catalogue.of(knowledge).stream().map(SavedQuery::passage).toList());
        List<String> shownQueries = search.show(queries, sections.isEmpty() ? ROOM : ROOM / 3);
        List<String> shownSections =
                search.show(sections, ROOM - Json.write(shownQueries).length());
        ReplyBuilder reply = new ReplyBuilder().put("sections", shownSections).put("saved_queries", shownQueries);
        if (sections.isEmpty() && queries.isEmpty()) {
            return reply.note("Nothing matches. Try a synonym, or leave out topic for the index.");
        }
        return noting(
                reply,
                sections.size() - shownSections.size() + queries.size() - shownQueries.size(),
                "Narrow the topic.");
    }

    private static ReplyBuilder noting(ReplyBuilder reply, int unlisted, String mend) {
        return unlisted == 0 ? reply : reply.note("Not listed: " + unlisted + " more. " + mend);
    }
}
