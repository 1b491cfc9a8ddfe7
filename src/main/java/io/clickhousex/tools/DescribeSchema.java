package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.catalog.describe.DatabaseOverview;
import io.clickhousex.catalog.describe.SchemaLookup;
import io.clickhousex.catalog.describe.SchemaSearch;
import io.clickhousex.catalog.describe.TableDescription;
import io.clickhousex.catalog.files.FileSchema;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Surveys the databases, searches them, or describes one table. */
record DescribeSchema(Gateways gateways) implements ToolProvider {
    private static final int MAX_ARGUMENT_CHARS = 500;

    private static final ToolArgument DATABASE =
            ToolArgument.optional("database", JsonSchema.TEXT, "Only this database");
    private static final ToolArgument SEARCH =
            ToolArgument.optional("search", JsonSchema.TEXT, "Words to find in names and comments");
    private static final ToolArgument TABLE =
            ToolArgument.optional("table", JsonSchema.TEXT, "db.table: columns, keys, how to read it");
    private static final ToolArgument VALUES =
            ToolArgument.optional("values", JsonSchema.FLAG, "With table: sample each column's values");

    private static final JsonSchema RESULT = JsonSchema.object()
            .optional("databases", JsonSchema.LINES)
            .optional("tables", JsonSchema.LINES)
            .optional("matches", JsonSchema.LINES)
            .optional("table", JsonSchema.TEXT)
            .optional("read", JsonSchema.TEXT)
            .optional("keys", JsonSchema.LINES)
            .optional("indexes", JsonSchema.LINES)
            .optional("query", JsonSchema.TEXT)
            .optional("sample", JsonSchema.TEXT)
            .optional("columns", JsonSchema.LINES)
            .optional("fed_by", JsonSchema.LINES)
            .optional("feeds", JsonSchema.LINES)
            .optional("context", JsonSchema.LINES)
            .optional("notes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("describe_schema", Tool.Effect.READS, this::call)
                .describedAs("[ClickHouse] List databases and tables by size, search them, or describe one table.")
                .taking(DATABASE, SEARCH, TABLE, VALUES, PROFILE)
                .returning(RESULT));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        Optional<String> database = shortText(arguments, DATABASE).map(TableName::plain);
        Optional<String> search = shortText(arguments, SEARCH);
        Optional<String> table = shortText(arguments, TABLE);
        boolean values = arguments.flag(VALUES, false);
        if (values && (table.isEmpty() || search.isPresent())) {
            throw new UserException("'values' samples one table. Pass it with table, and without search.");
        }
        try (GatewayCall gatewayCall = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            Supplier<ReplyBuilder> ofTables =
                    () -> search.map(words -> SchemaSearch.of(gatewayCall, words, database, table))
                            .or(() -> table.map(name -> TableDescription.of(gatewayCall, name, database, values)))
                            .orElseGet(() -> DatabaseOverview.of(gatewayCall, database));
            ReplyBuilder report = FileSchema.of(gatewayCall)
                    .filter(files -> database.isEmpty())
                    .map(files -> files.report(search, table, values, ofTables))
                    .orElseGet(ofTables);
            gatewayCall.attached(SchemaKnowledge.class).ifPresent(knowledge -> {
                List<String> sections = search.map(words -> knowledge.matching(words, gatewayCall))
                        .or(() -> table.map(
                                name -> knowledge.about(tableMeant(gatewayCall, name, database), gatewayCall)))
                        .orElse(List.of());
                if (!sections.isEmpty()) {
                    report.put("context", sections).withdraw(SchemaSearch.NO_MATCH);
                }
            });
            return ToolReply.of(report.fields());
        }
    }

    private static TableName tableMeant(GatewayCall call, String name, Optional<String> database) {
        try {
            return new SchemaLookup(call).table(name, database);
        } catch (UserException isFile) {
            return TableName.ofDotted(name);
        }
    }

    private static Optional<String> shortText(CallArguments arguments, ToolArgument argument) {
        Optional<String> text = arguments.optionalText(argument);
        if (text.orElse("").length() > MAX_ARGUMENT_CHARS) {
            throw new UserException(
                    "'" + argument.name() + "' is over " + MAX_ARGUMENT_CHARS + " characters. Shorten it.");
        }
        return text;
    }
}
