package io.clickhousex.context;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.context.QueryCatalogue.OfferedQuery;
import io.clickhousex.context.folder.QueryParameter;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.context.folder.ViewArgumentRule;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.ResultForm;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.tools.RunQuery;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/**
 * A tool for each saved query, or one for all of them where they are many.
 *
 * @param severalProfiles whether a caller may have to choose one
 */
record SavedQueryTools(QueryCatalogue catalogue, boolean severalProfiles) implements ToolProvider {
    static final String ONE_FOR_ALL = "run_saved_query";
    private static final int MOST_TOOLS = 20;
    private static final ToolArgument NAME = ToolArgument.required("name", JsonSchema.TEXT, "From get_context");
    private static final ToolArgument VALUES =
            ToolArgument.optional("parameters", JsonSchema.MAP, "Its arguments by name");

    static boolean areFolded(QueryCatalogue catalogue) {
        return catalogue.names().size() > MOST_TOOLS;
    }

    @Override
    public List<Tool> tools() {
        if (!areFolded(catalogue)) {
            return catalogue.names().stream().map(this::tool).toList();
        }
        return List.of(Tool.of(ONE_FOR_ALL, Tool.Effect.READS, this::callByName)
                .describedAs("[ClickHouse] Run one of the team's vetted queries. get_context finds them.")
                .taking(NAME, VALUES, ToolArgument.PROFILE)
                .returning(RunQuery.RESULT));
    }

    private Tool tool(String name) {
        List<OfferedQuery> offers = catalogue.named(name);
        SavedQuery query = offers.get(0).query();
        List<ToolArgument> declared = new ArrayList<>(
                query.parameters().stream().map(SavedQueryTools::argument).toList());
        boolean takesProfile = severalProfiles
                && declared.stream().noneMatch(argument -> argument.name().equals(ToolArgument.PROFILE.name()));
        if (takesProfile) {
            declared.add(ToolArgument.optional(
                    ToolArgument.PROFILE.name(),
                    JsonSchema.oneOf(profiles(offers)),
                    "Default: " + profiles(offers).get(0)));
        }
        Tool.Handler handler = (arguments, call) -> run(
                on(offers, takesProfile ? arguments.optionalText(ToolArgument.PROFILE) : Optional.empty()),
                parameter -> arguments.value(argument(parameter)),
                call);
        return Tool.of(name, Tool.Effect.READS, handler)
                .describedAs("[ClickHouse] " + (query.description().isEmpty() ? "A saved query." : query.description()))
                .taking(declared.toArray(ToolArgument[]::new))
                .returning(RunQuery.RESULT);
    }

    private ToolReply callByName(CallArguments arguments, CallContext call) {
        String name = NoteText.brief(arguments.text(NAME).strip());
        if (catalogue.named(name).isEmpty()) {
            throw new UserException("No saved query is named '" + name + "'. Nearest: "
                    + catalogue.names().stream()
                            .sorted(Comparator.comparing(known ->
                                    LevenshteinDistance.getDefaultInstance().apply(name, known)))
                            .limit(3)
                            .collect(joining(", "))
                    + ".");
        }
        OfferedQuery offered = on(catalogue.named(name), arguments.optionalText(ToolArgument.PROFILE));
        Map<String, @Nullable Object> given = arguments.map(VALUES);
        List<String> known =
                offered.query().parameters().stream().map(QueryParameter::name).toList();
        if (!known.containsAll(given.keySet())) {
            throw new UserException("'parameters' holds an unknown name. " + name + " takes "
                    + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
        }
        return run(offered, parameter -> Optional.ofNullable(given.get(parameter.name())), call);
    }

    private static OfferedQuery on(List<OfferedQuery> offers, Optional<String> profile) {
        return offers.stream()
                .filter(offer ->
                        profile.isEmpty() || offer.owner().profile().name().equals(NameRules.fold(profile.get())))
                .findFirst()
                .orElseThrow(() -> new UserException("That profile has no such saved query. Use one of: "
                        + String.join(", ", profiles(offers)) + "."));
    }

    private static List<String> profiles(List<OfferedQuery> offers) {
        return offers.stream().map(offer -> offer.owner().profile().name()).toList();
    }

    private static ToolReply run(
            OfferedQuery offered, Function<QueryParameter, Optional<Object>> given, CallContext call) {
        Map<String, @Nullable Object> values = offered.query().bind(given);
        try (GatewayCall gatewayCall = offered.owner().begin(call)) {
            ReadPipeline read = ReadPipeline.admit(gatewayCall, offered.query().sql(), values);
            if (!gatewayCall.profile().allowsFreeSql()) {
                ViewArgumentRule.check(offered.query(), new Catalog(gatewayCall));
            }
            CheckedResult<ReplyBuilder> result = read.run(ResultForm.SHOWN, rows -> RunQuery.inline(gatewayCall, rows));
            Map<String, Object> fields =
                    result.written().notesFirst(result.notes()).fields();
            // A saved query takes no snapshot.
            fields.computeIfPresent(
                    "notes",
                    (key, notes) -> ((List<?>) notes)
                            .stream()
                                    .map(note -> note.toString().replace(InlineCsv.FOR_THE_REST, "."))
                                    .toList());
            return ToolReply.of(fields);
        } finally {
            offered.owner().rereadViewsSoon();
        }
    }

    private static ToolArgument argument(QueryParameter parameter) {
        String type = parameter.type().unwrapped().name().startsWith("Enum") ? "Enum" : parameter.typeText();
        String facts =
                type + parameter.fallback().map(text -> ", default: " + text).orElse("");
        return new ToolArgument(
                parameter.name(),
                schema(parameter.type()),
                parameter.help().isEmpty() ? facts : parameter.help() + " (" + facts + ")",
                parameter.isRequired());
    }

    private static JsonSchema schema(DataType wrapped) {
        DataType type = wrapped.unwrapped();
        String family = type.family();
        if (family.matches("U?INT\\d+")) {
            return JsonSchema.INTEGER;
        }
        if (family.matches("(B?FLOAT|DECIMAL)\\d*")) {
            return JsonSchema.NUMBER;
        }
        return switch (type.arguments().isEmpty() && !family.matches("BOOL|JSON") ? "" : family) {
            case "BOOL" -> JsonSchema.FLAG;
            case "ARRAY" -> JsonSchema.listOf(schema(type.argument(0)));
            case "TUPLE" -> JsonSchema.LINES;
            case "MAP", "JSON" -> JsonSchema.MAP;
            case "ENUM", "ENUM8", "ENUM16" ->
                JsonSchema.oneOf(type.arguments().stream().map(DataType::name).toList());
            default -> JsonSchema.TEXT;
        };
    }
}
