package io.clickhousex.compat;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogListings;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The databases that the login can see, and their tables. */
record OfficialListings(Gateways gateways, Setting<Integer> timeout) {
    private static final ToolArgument DATABASE = ToolArgument.required("database", JsonSchema.TEXT, "Its name");
    private static final ToolArgument LIKE =
            ToolArgument.optional("like", JsonSchema.TEXT, "LIKE pattern of names to keep");
    private static final ToolArgument NOT_LIKE =
            ToolArgument.optional("not_like", JsonSchema.TEXT, "LIKE pattern of names to skip");
    private static final ToolArgument PAGE_TOKEN =
            ToolArgument.optional("page_token", JsonSchema.TEXT, "A next_page_token");
    private static final ToolArgument PAGE_SIZE = ToolArgument.optional(
            "page_size", JsonSchema.INTEGER.with("default", 50).with("minimum", 1), "Tables a page");
    private static final ToolArgument DETAILED = ToolArgument.optional(
            "include_detailed_columns", JsonSchema.FLAG.with("default", true), "False leaves columns empty");

    /** Room for the keys around the tables, and for a token that holds a name. */
    private static final int ENVELOPE_CHARS = 2_000;

    Tool tables() {
        return Tool.of("list_tables", Tool.Effect.READS, this::listTables)
                .describedAs("[ClickHouse] List a database's tables with their DDL, sizes and columns, in pages.")
                .taking(DATABASE, LIKE, NOT_LIKE, PAGE_TOKEN, PAGE_SIZE, DETAILED);
    }

    /** By name. A page that would not fit in a reply ends early, so no table is ever missing. */
    private ToolReply listTables(CallArguments arguments, CallContext call) {
        int size = arguments.integer(PAGE_SIZE, 50);
        if (size < 1) {
            throw new UserException("'page_size' must be above 0.");
        }
        String database = arguments.text(DATABASE);
        String like = arguments.optionalText(LIKE).orElse("%");
        String notLike = arguments.optionalText(NOT_LIKE).orElse("");
        PageToken tokens = new PageToken(List.of(database, like, notLike));
        Map<String, Object> parameters = new HashMap<>(Map.of("database", database, "like", like, "not_like", notLike));
        parameters.put(
                "after",
                arguments
                        .optionalText(PAGE_TOKEN)
                        .map(token -> tokens.read(token, Instant.now()))
                        .orElse(""));
        parameters.put("detailed", arguments.flag(DETAILED, true));
        parameters.put("size", Math.min(size, JsonRows.MAX_ROWS));
        try (GatewayCall gatewayCall = gateways.of(Optional.empty(), call).begin(call, timeout, Optional.empty())) {
            gatewayCall.skipQueue();
            CatalogListings listings = new Catalog(gatewayCall).listings();
            OfficialResult answer = OfficialResult.read(
                    JsonRows.Shape.OBJECT, gatewayCall.call(), sink -> listings.page(parameters, size, sink));
            List<String> tables = answer.rows().beside(" ".repeat(ENVELOPE_CHARS));
            if (tables.isEmpty()
                    && (answer.outcome().truncated() || answer.outcome().rows() > 0)) {
                throw new UserException(
                        "The next table does not fit in a reply. Set include_detailed_columns=false, or skip it with not_like.");
            }
            if (!tables.isEmpty()) {
                parameters.put(
                        "after",
                        Json.tree(tables.get(tables.size() - 1)).path("name").asText());
            }
            List<String> counts = listings.pageCounts(parameters);
            String next = counts.get(1).equals("0")
                    ? "null"
                    : Json.write(tokens.write(String.valueOf(parameters.get("after")), Instant.now()));
            return OfficialResult.texts(List.of("{\"tables\":" + JsonRows.array(tables) + ",\"next_page_token\":" + next
                    + ",\"total_tables\":" + counts.get(0) + "}"));
        }
    }

    Tool databases() {
        return Tool.of("list_databases", Tool.Effect.READS, this::listDatabases)
                .describedAs("[ClickHouse] List the databases.");
    }

    private ToolReply listDatabases(CallArguments arguments, CallContext call) {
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
