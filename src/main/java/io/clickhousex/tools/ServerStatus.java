package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.PROFILE;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.status.Health;
import java.util.List;
import java.util.Optional;

/** Says what ails a server. */
record ServerStatus(Gateways gateways) {
    private static final Schema LINES = Schema.listOf(Schema.TEXT);
    private static final Schema RESULT = Schema.object()
            .optional("problems", LINES)
            .optional("fine", Schema.TEXT)
            .optional("costliest_last_hour", LINES)
            .optional("not_seen", LINES)
            .required("server", Schema.TEXT)
            .optional("notes", LINES);

    Tool tool() {
        return new Tool(
                "server_status",
                "[ClickHouse] One server's problems (parts, mutations, replicas, disks, long queries) and costliest queries.",
                List.of(PROFILE),
                Optional.of(RESULT),
                Tool.Effect.READS,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        try (Visit visit = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return Reply.of(Health.of(visit).fields());
        }
    }
}
