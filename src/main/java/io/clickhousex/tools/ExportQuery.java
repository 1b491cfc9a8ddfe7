package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.ResultForm;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.results.export.ExportWriter;
import io.clickhousex.results.export.FinishedExport;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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
            .optional("notes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("export_query", Tool.Effect.ADDS_FILE, this::call)
                .describedAs("[ClickHouse] Save a query's whole result to a file.")
                .taking(SQL, FILE, PARAMETERS, DATABASE, PROFILE)
                .returning(RESULT));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        String name = arguments.text(FILE).strip();
        try (GatewayCall gatewayCall = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.SNAPSHOT_TIMEOUT, arguments.optionalName(DATABASE))) {
            ReadPipeline read =
                    ReadPipeline.admit(gatewayCall, arguments.text(SQL), arguments.map(PARAMETERS), arguments.inputs());
            Path folder = gatewayCall
                    .profile()
                    .get(ProfileSettings.EXPORT_DIR)
                    .orElse(usualFolder)
                    .toAbsolutePath();
            Optional<ExportLink> link =
                    call.requester().remote() ? Optional.of(ExportLink.create(name)) : Optional.empty();
            String file = link.map(own -> own.fileName(gateways.logins().owner(gatewayCall.profile(), call)))
                    .orElse(name);
            ResultForm form = name.toLowerCase(Locale.ROOT).endsWith(".jsonl") ? ResultForm.JSON : ResultForm.SAVED;
            CheckedResult<FinishedExport> result =
                    read.run(form, rows -> ExportWriter.run(gatewayCall, rows, folder, file));
            FinishedExport exported = result.written();
            ReplyBuilder reply = new ReplyBuilder().notes(result.notes()).notes(exported.notes());
            if (link.isPresent()) {
                reply.put("url", link.get().url(call.requester().baseUrl()))
                        .note("Fetching url needs this connection's authentication headers.");
            } else {
                // Joined as text, because without a locale a Path prints other letters as question marks.
                reply.put("path", folder + File.separator + name);
            }
            reply.value("row_count", exported.rows()).value("bytes", exported.bytes());
            exported.totals().ifPresent(totals -> reply.value("totals", totals));
            if (read.statement().formatDropped()) {
                reply.note("FORMAT was ignored: the extension chooses.");
            }
            return ToolReply.of(reply.fields());
        }
    }
}
