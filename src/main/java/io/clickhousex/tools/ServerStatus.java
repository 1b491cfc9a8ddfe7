package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.status.ServerHealth;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Optional;

/** Says what ails a server. */
record ServerStatus(Gateways gateways) implements ToolProvider {

    private static final int MAX_HOURS = 720;
    private static final ToolArgument HOURS =
            ToolArgument.optional("hours", JsonSchema.INTEGER, "Of logs to read; default 1");

    private static final JsonSchema RESULT = JsonSchema.object()
            .optional("problems", JsonSchema.LINES)
            .optional("fine", JsonSchema.TEXT)
            .optional("errors", JsonSchema.LINES)
            .optional("costliest_last_hour", JsonSchema.LINES)
            .optional("costliest", JsonSchema.LINES)
            .optional("not_seen", JsonSchema.LINES)
            .required("server", JsonSchema.TEXT)
            .optional("cluster", JsonSchema.TEXT)
            .optional("notes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("server_status", Tool.Effect.READS, this::call)
                .describedAs(
                        "[ClickHouse] A server's or cluster's problems (parts, mutations, replicas, disks, views, dictionaries, Kafka), errors and costliest queries.")
                .taking(HOURS, PROFILE)
                .returning(RESULT));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        int hours = arguments.integer(HOURS, 1);
        if (hours < 1 || hours > MAX_HOURS) {
            throw new UserException("'hours' must be from 1 to " + MAX_HOURS + ".");
        }
        try (GatewayCall gatewayCall = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return ToolReply.of(ServerHealth.of(gatewayCall, hours).fields());
        }
    }
}
