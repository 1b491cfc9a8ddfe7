package io.clickhousex.compat;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The names of the databases that the login can see. */
record ListDatabases(Gateways gateways, Setting<Integer> timeout) {
    Tool tool() {
        return new Tool(
                "list_databases",
                "[ClickHouse] List the databases.",
                List.of(),
                Optional.empty(),
                Tool.Effect.READS,
                this::call);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        ReadStatement names = Guard.internal("SHOW DATABASES", Map.of());
        try (GatewayCall gatewayCall = gateways.of(Optional.empty(), call).begin(call, timeout, Optional.empty())) {
            gatewayCall.skipQueue();
            return OfficialResult.read(
                            JsonRows.Shape.VALUE,
                            gatewayCall.call(),
                            sink -> gatewayCall.read(names, JsonRows.MAX_ROWS, sink))
                    .asArray();
        }
    }
}
