package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.inputs.CallInputs;
import io.clickhousex.sql.InputTable;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A tool set whose tools that run a statement also take the argument {@code inputs}. */
record TakingInputs(ToolProvider provider, Gateways gateways) implements ToolProvider {
    private static final Set<String> TAKERS = Set.of("run_query", "export_query", "run_command");
    private static final ToolArgument SQL = ToolArgument.required("sql", JsonSchema.TEXT, "");
    private static final ToolArgument INPUTS = ToolArgument.optional(
            "inputs",
            JsonSchema.listOf(JsonSchema.object()
                    .required("name", JsonSchema.TEXT)
                    .required("profile", JsonSchema.TEXT)
                    .required("sql", JsonSchema.TEXT)),
            "Reads on profiles that share_with this one, each a temporary table that sql uses by name");

    @Override
    public List<Tool> tools() {
        return provider.tools().stream()
                .map(tool -> TAKERS.contains(tool.name()) ? withInputs(tool) : tool)
                .toList();
    }

    @Override
    public List<TextResource> resources() {
        return provider.resources();
    }

    private Tool withInputs(Tool tool) {
        return new Tool(
                tool.name(),
                tool.description(),
                Stream.concat(tool.arguments().stream(), Stream.of(INPUTS)).toList(),
                tool.outputSchema(),
                tool.effect(),
                (arguments, call) -> call(tool, arguments, call),
                tool.meta());
    }

    private ToolReply call(Tool tool, CallArguments arguments, CallContext call) {
        List<?> entries = arguments.list(INPUTS);
        Gateway target = gateways.of(arguments.optionalText(ToolArgument.PROFILE), call);
        boolean isWrite = tool.effect() == Tool.Effect.WRITES;
        // A write that the tool will refuse needs no rows.
        if (entries.isEmpty() || (isWrite && !target.profile().allowsWrites())) {
            return tool.handler().call(arguments, call);
        }
        try (CallInputs inputs = new CallInputs(gateways, target, call, arguments.map(ToolArgument.PARAMETERS))) {
            List<InputTable> tables =
                    inputs.read(entries, arguments.text(SQL), arguments.optionalName(ToolArgument.DATABASE), isWrite);
            return tool.handler().call(arguments.with(tables), call);
        }
    }
}
