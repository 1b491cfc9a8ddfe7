package io.clickhousex.tools.analysis;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a whole result in a few lines, so that its rows need not pass through the model. */
public record SummarizeQuery(Gateways gateways) implements ToolProvider {
    private static final ToolArgument SQL =
            ToolArgument.required("sql", JsonSchema.TEXT, "One SELECT of the raw rows, without LIMIT");
    private static final ToolArgument FOCUS = ToolArgument.optional(
            "focus",
            JsonSchema.TEXT,
            "Condition on its columns, such as status >= 500: finds what sets those rows apart");
    private static final JsonSchema RESULT = JsonSchema.object()
            .required("row_count", JsonSchema.INTEGER)
            .optional("focus", JsonSchema.LINES)
            .optional("columns", JsonSchema.LINES)
            .optional("notes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("summarize_query", Tool.Effect.READS, this::call)
                .describedAs(
                        "[ClickHouse] Describe a query's whole result: values, log patterns, gaps and spikes. ~ marks estimates.")
                .taking(SQL, FOCUS, PARAMETERS, DATABASE, PROFILE)
                .returning(RESULT));
    }

    private ToolReply call(CallArguments arguments, CallContext context) {
        try (GatewayCall call = gateways.of(arguments.optionalText(PROFILE), context)
                .begin(context, ProfileSettings.SNAPSHOT_TIMEOUT, arguments.optionalName(DATABASE))) {
            Map<String, @Nullable Object> parameters = arguments.map(PARAMETERS);
            ReadPipeline read = ReadPipeline.admit(call, arguments.text(SQL), parameters);
            SummarySource source = new SummarySource(
                    read, parameters, arguments.optionalText(FOCUS).map(FocusCondition::of));
            return ToolReply.of(ResultSummary.of(source));
        }
    }
}
