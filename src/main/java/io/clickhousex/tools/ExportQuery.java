package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.DATABASE;
import static io.clickhousex.tools.Argument.PARAMETERS;
import static io.clickhousex.tools.Argument.PROFILE;

import io.clickhousex.advice.notes.Notes;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.catalog.files.IntendedReading;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.export.Export;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.results.export.Exported;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.Slips;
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
record ExportQuery(Gateways gateways, Path usualFolder) {
    private static final Argument SQL = Argument.required("sql", Schema.TEXT, "As for run_query");
    private static final Argument FILE =
            Argument.required("file", Schema.TEXT, "New file's name, ending .csv, .tsv, .jsonl, .parquet or .xlsx");
    private static final Schema RESULT = Schema.object()
            .optional("path", Schema.TEXT)
            .optional("url", Schema.TEXT)
            .required("row_count", Schema.INTEGER)
            .required("bytes", Schema.INTEGER)
            .optional("totals", Schema.TEXT)
            .optional("notes", Schema.listOf(Schema.TEXT));

    Tool tool() {
        return new Tool(
                "export_query",
                "[ClickHouse] Save a query's whole result to a file.",
                List.of(SQL, FILE, PARAMETERS, DATABASE, PROFILE),
                Optional.of(RESULT),
                Tool.Effect.ADDS_FILE,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        String name = arguments.text(FILE).strip();
        try (Visit visit = gateways.of(arguments.optionalText(PROFILE), call)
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
            Exported exported = Notes.helping(
                    visit, statement, () -> Export.run(visit, ScanBudget.admit(visit, statement), folder, file));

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
            List<String> notes = new ArrayList<>(Notes.onExport(visit, statement, exported.outcome()));
            if (!name.toLowerCase(Locale.ROOT).endsWith(".jsonl")) {
                exported.outcome().flatMap(Notes::onTuples).ifPresent(notes::add);
            }
            notes.addAll(Slips.inRead(sql, parameters.keySet()));
            notes.addAll(exported.notes());
            link.ifPresent(own -> notes.add("Fetching url needs this connection's authentication headers."));
            if (statement.formatDropped()) {
                notes.add("FORMAT was ignored: the extension chooses.");
            }
            if (!notes.isEmpty()) {
                fields.put("notes", notes);
            }
            return Reply.of(fields);
        }
    }
}
