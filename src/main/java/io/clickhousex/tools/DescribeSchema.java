package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.PROFILE;

import io.clickhousex.catalog.Overview;
import io.clickhousex.catalog.Report;
import io.clickhousex.catalog.SchemaSearch;
import io.clickhousex.catalog.TableDescription;
import io.clickhousex.catalog.TableName;
import io.clickhousex.catalog.files.FileSchema;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Surveys the databases, searches them, or describes one table. */
record DescribeSchema(Gateways gateways) {
    private static final int MAX_ARGUMENT_CHARS = 500;

    private static final Argument DATABASE = Argument.optional("database", Schema.TEXT, "Only this database");
    private static final Argument SEARCH =
            Argument.optional("search", Schema.TEXT, "Words to find in names and comments");
    private static final Argument TABLE =
            Argument.optional("table", Schema.TEXT, "db.table: columns, keys, how to read it");
    private static final Argument VALUES =
            Argument.optional("values", Schema.FLAG, "With table: sample each column's values");

    private static final Schema LINES = Schema.listOf(Schema.TEXT);
    private static final Schema RESULT = Schema.object()
            .optional("databases", LINES)
            .optional("tables", LINES)
            .optional("matches", LINES)
            .optional("table", Schema.TEXT)
            .optional("read", Schema.TEXT)
            .optional("keys", LINES)
            .optional("indexes", LINES)
            .optional("query", Schema.TEXT)
            .optional("sample", Schema.TEXT)
            .optional("columns", LINES)
            .optional("fed_by", LINES)
            .optional("feeds", LINES)
            .optional("notes", LINES);

    Tool tool() {
        return new Tool(
                "describe_schema",
                "[ClickHouse] List databases and tables by size, search them, or describe one table.",
                List.of(DATABASE, SEARCH, TABLE, VALUES, PROFILE),
                Optional.of(RESULT),
                Tool.Effect.READS,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        Optional<String> database = shortText(arguments, DATABASE).map(TableName::plain);
        Optional<String> search = shortText(arguments, SEARCH);
        Optional<String> table = shortText(arguments, TABLE);
        boolean values = arguments.flag(VALUES, false);
        if (values && (table.isEmpty() || search.isPresent())) {
            throw new Failure("'values' samples one table. Pass it with table, and without search.");
        }
        try (Visit visit = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            Supplier<Report> ofTables = () -> search.map(words -> SchemaSearch.of(visit, words, database, table))
                    .or(() -> table.map(name -> TableDescription.of(visit, name, database, values)))
                    .orElseGet(() -> Overview.of(visit, database));
            Report report = FileSchema.of(visit)
                    .filter(files -> database.isEmpty())
                    .map(files -> files.report(search, table, values, ofTables))
                    .orElseGet(ofTables);
            return Reply.of(report.fields());
        }
    }

    private static Optional<String> shortText(Arguments arguments, Argument argument) {
        Optional<String> text = arguments.optionalText(argument);
        if (text.orElse("").length() > MAX_ARGUMENT_CHARS) {
            throw new Failure("'" + argument.name() + "' is over " + MAX_ARGUMENT_CHARS + " characters. Shorten it.");
        }
        return text;
    }
}
