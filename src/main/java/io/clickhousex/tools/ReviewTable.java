package io.clickhousex.tools;

import io.clickhousex.advice.tuning.TableReview;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Optional;

/** Advises on a table from the queries that ran on it. */
record ReviewTable(Gateways gateways) implements ToolProvider {
    private static final int MAX_NAME_CHARS = 500;
    private static final int MAX_DAYS = 365;
    private static final ToolArgument TABLE = ToolArgument.required("table", JsonSchema.TEXT, "db.table");
    private static final ToolArgument DAYS =
            ToolArgument.optional("days", JsonSchema.INTEGER, "Of the query log; default 7");

    private static final JsonSchema RESULT = JsonSchema.object()
            .required("table", JsonSchema.TEXT)
            .optional("workload", JsonSchema.TEXT)
            .optional("advice", JsonSchema.LINES)
            .optional("not_seen", JsonSchema.LINES)
            .optional("notes", JsonSchema.LINES)
            .optional("shapes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("review_table", Tool.Effect.READS, this::call)
                .describedAs(
                        "[ClickHouse] Propose indexes, keys and types for a table, with measured gains, from the queries that ran on it.")
                .taking(TABLE, DAYS, ToolArgument.PROFILE)
                .returning(RESULT));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        String table = arguments.text(TABLE);
        int days = arguments.integer(DAYS, 7);
        if (table.length() > MAX_NAME_CHARS) {
            throw new UserException("'table' is over " + MAX_NAME_CHARS + " characters. Pass only its name.");
        }
        if (days < 1 || days > MAX_DAYS) {
            throw new UserException("'days' must be from 1 to " + MAX_DAYS + ".");
        }
        try (GatewayCall gatewayCall = gateways.of(arguments.optionalText(ToolArgument.PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return ToolReply.of(TableReview.of(gatewayCall, table, days).fields());
        }
    }
}
