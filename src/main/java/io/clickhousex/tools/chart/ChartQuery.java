package io.clickhousex.tools.chart;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.ResultForm;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.results.export.ExportWriter;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Draws a result for the user, and tells the model only what the drawing shows.
 *
 * @param usualFolder for a profile without {@code export_dir}
 */
public record ChartQuery(Gateways gateways, Path usualFolder) implements ToolProvider {
    private static final String VIEW = "ui://clickhousex/chart.html";
    private static final int TITLE_CHARS = 200;

    private static final ToolArgument SQL =
            ToolArgument.required("sql", JsonSchema.TEXT, "SELECT x, an optional series column, then numbers");
    private static final ToolArgument KIND =
            ToolArgument.optional("kind", JsonSchema.oneOf(ChartKind.keys()), "Default: by the column types");
    private static final ToolArgument TITLE = ToolArgument.optional("title", JsonSchema.TEXT, "Shown above the chart");
    private static final JsonSchema RESULT = JsonSchema.object()
            .required("kind", JsonSchema.TEXT)
            .required("row_count", JsonSchema.INTEGER)
            .required("shows", JsonSchema.LINES)
            .optional("path", JsonSchema.TEXT)
            .optional("url", JsonSchema.TEXT)
            .optional("notes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("chart_query", Tool.Effect.ADDS_FILE, this::call)
                .describedAs("[ClickHouse] Draw a query's result for the user, inline or as an HTML file.")
                .taking(SQL, KIND, TITLE, PARAMETERS, DATABASE, PROFILE)
                .returning(RESULT)
                .withMeta(Map.of("ui", Map.of("resourceUri", VIEW))));
    }

    /** With no domain declared, a host lets the view reach none. */
    @Override
    public List<TextResource> resources() {
        return List.of(new TextResource(
                VIEW,
                "chart",
                "[ClickHouse] The view of chart_query",
                "text/html;profile=mcp-app",
                (id, call) -> ChartPage.view(call.memory()),
                Map.of("ui", Map.of("prefersBorder", true))));
    }

    private ToolReply call(CallArguments arguments, CallContext context) {
        Optional<ChartKind> asked = arguments.optionalText(KIND).map(ChartKind::named);
        try (GatewayCall call = gateways.of(arguments.optionalText(PROFILE), context)
                .begin(context, ProfileSettings.QUERY_TIMEOUT, arguments.optionalName(DATABASE))) {
            ReadPipeline read = ReadPipeline.admit(call, arguments.text(SQL), arguments.map(PARAMETERS));
            CheckedResult<ChartRows> result =
                    read.run(ResultForm.SHOWN, source -> ChartRows.read(source, context.memory()));
            ChartRows rows = result.written();
            if (rows.cells().isEmpty()) {
                throw new UserException(
                        ("The query gave no rows, so there is nothing to draw. " + String.join(" ", result.notes()))
                                .strip());
            }
            ChartLayout layout = new LayoutChooser(rows).choose(asked, isOrdered(read.statement()));
            String title = NoteText.brief(arguments.optionalText(TITLE).orElse(layout.subject()), TITLE_CHARS);
            List<String> notes = Stream.of(result.notes(), rows.notes(), layout.notes())
                    .flatMap(List::stream)
                    .toList();
            Map<String, Object> chart = new LinkedHashMap<>(layout.forView());
            chart.putAll(Map.of(
                    "title",
                    title,
                    "sql",
                    arguments.text(SQL),
                    "parameters",
                    Json.write(arguments.map(PARAMETERS)),
                    "notes",
                    notes));

            ReplyBuilder reply = new ReplyBuilder()
                    .value("kind", layout.kind().key())
                    .value("row_count", rows.cells().size())
                    .value("shows", new ChartCaption(layout).lines())
                    .notes(notes);
            if (!context.showsApps()) {
                save(call, title, ChartPage.holding(chart), reply);
            }
            // Some hosts show a view without having said that they can, so the rows always go along.
            return ToolReply.of(reply.fields()).withMeta(Map.of("io.clickhousex/chart", chart));
        }
    }

    private static boolean isOrdered(ReadStatement statement) {
        Tokens tokens = Tokens.of(statement.text(), statement.parameters());
        return IntStream.range(0, tokens.size()).anyMatch(i -> tokens.is(i, "ORDER", "BY"));
    }

    private void save(GatewayCall call, String title, String page, ReplyBuilder reply) {
        Path folder = call.profile()
                .get(ProfileSettings.EXPORT_DIR)
                .orElse(usualFolder)
                .toAbsolutePath();
        String words = "chart " + StringUtils.left(StringUtils.stripAccents(title), 50) + " "
                + UUID.randomUUID().toString().substring(0, 8);
        ExportLink link = ExportLink.ofPage(words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"));
        Requester requester = call.call().requester();
        if (requester.remote()) {
            ExportWriter.page(
                    call.profile(), folder, link.fileName(gateways.logins().owner(call.profile(), call.call())), page);
            reply.put("url", link.url(requester.baseUrl()))
                    .note("Fetching url needs this connection's authentication headers.");
        } else {
            ExportWriter.page(call.profile(), folder, link.name(), page);
            reply.put("path", folder + File.separator + link.name());
        }
    }
}
