package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.catalog.files.IntendedReading;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.ReadNotes;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.results.export.ExportWriter;
import io.clickhousex.results.export.FinishedExport;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.UsageWarnings;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Saves a whole result as a file, so that its rows need not pass through the model.
 *
 * @param usualFolder for a profile without {@code export_dir}
 */
record ExportQuery(Gateways gateways, Path usualFolder) implements ToolProvider {
    private static final ToolArgument SQL = ToolArgument.required("sql", JsonSchema.TEXT, "As for run_query");
    private static final ToolArgument FILE = ToolArgument.required(
            "file", JsonSchema.TEXT, "New file's name, ending .csv, .tsv, .jsonl, .parquet or .xlsx");
    private static final JsonSchema RESULT = JsonSchema.object()
            .optional("path", JsonSchema.TEXT)
            .optional("url", JsonSchema.TEXT)
            .required("row_count", JsonSchema.INTEGER)
            .required("bytes", JsonSchema.INTEGER)
            .optional("totals", JsonSchema.TEXT)
            .optional("notes", JsonSchema.listOf(JsonSchema.TEXT));

    @Override
    public List<Tool> tools() {
        return List.of(new Tool(
                "export_query",
                "[ClickHouse] Save a query's whole result to a file.",
                List.of(SQL, FILE, PARAMETERS, DATABASE, PROFILE),
                Optional.of(RESULT),
                Tool.Effect.ADDS_FILE,
                this::call));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        String name = arguments.text(FILE).strip();
        try (GatewayCall visit = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.SNAPSHOT_TIMEOUT, arguments.optionalName(DATABASE))) {
            String sql = arguments.text(SQL);
            var parameters = arguments.map(PARAMETERS);
            ReadStatement statement = IntendedReading.of(visit, Guard.read(sql, parameters, visit));
            Path folder = visit.profile()
                    .get(ProfileSettings.EXPORT_DIR)
                    .orElse(usualFolder)
                    .toAbsolutePath();
            Optional<ExportLink> link =
                    call.requester().remote() ? Optional.of(ExportLink.create(name)) : Optional.empty();
            String file = link.map(own -> own.fileName(gateways.accounts().owner(visit.profile(), call)))
                    .orElse(name);
            FinishedExport exported = ReadNotes.helping(
                    visit, statement, () -> ExportWriter.run(visit, ScanBudget.admit(visit, statement), folder, file));

            Map<String, Object> fields = new LinkedHashMap<>();
            if (link.isPresent()) {
                fields.put("url", link.get().url(call.requester().baseUrl()));
            } else {
                // Joined as text, because without a locale a Path prints other letters as question marks.
                fields.put("path", folder + File.separator + name);
            }
            fields.put("row_count", exported.rows());
            fields.put("bytes", exported.bytes());
            exported.totals().ifPresent(totals -> fields.put("totals", totals));
            List<String> notes = new ArrayList<>(ReadNotes.onExport(visit, statement, exported.outcome()));
            if (!name.toLowerCase(Locale.ROOT).endsWith(".jsonl")) {
                exported.outcome().flatMap(ReadNotes::onTuples).ifPresent(notes::add);
            }
            notes.addAll(UsageWarnings.inRead(sql, parameters.keySet()));
            notes.addAll(exported.notes());
            link.ifPresent(own -> notes.add("Fetching url needs this connection's authentication headers."));
            if (statement.formatDropped()) {
                notes.add("FORMAT was ignored: the extension chooses.");
            }
            if (!notes.isEmpty()) {
                fields.put("notes", notes);
            }
            return ToolReply.of(fields);
        }
    }
}
