package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.catalog.files.IntendedReading;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.ReadNotes;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.results.RenderedResult;
import io.clickhousex.results.snapshot.PendingSnapshot;
import io.clickhousex.results.snapshot.Snapshot;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.UsageWarnings;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one read, and returns its rows inline or as a snapshot. */
record RunQuery(Gateways gateways, SnapshotStore snapshots) {
    private static final ToolArgument SQL =
            ToolArgument.required("sql", JsonSchema.TEXT, "One SELECT, SHOW, DESCRIBE, EXISTS or EXPLAIN; no SETTINGS");
    private static final ToolArgument SNAPSHOT =
            ToolArgument.optional("snapshot", JsonSchema.FLAG, "Save more rows to a file and return its URI");
    private static final JsonSchema RESULT = JsonSchema.object()
            .optional("data", JsonSchema.TEXT)
            .optional("snapshot_uri", JsonSchema.TEXT)
            .optional("snapshot_path", JsonSchema.TEXT)
            .required("row_count", JsonSchema.INTEGER)
            .optional("truncated", JsonSchema.FLAG)
            .optional("row_limit", JsonSchema.INTEGER)
            .optional("totals", JsonSchema.TEXT)
            .optional("notes", JsonSchema.listOf(JsonSchema.TEXT));

    Tool tool() {
        return new Tool(
                "run_query",
                "[ClickHouse] Run read-only SQL. Returns capped CSV; NULL is \\N.",
                List.of(SQL, PARAMETERS, DATABASE, PROFILE, SNAPSHOT),
                Optional.of(RESULT),
                Tool.Effect.READS,
                this::call);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        boolean snapshot = arguments.flag(SNAPSHOT, false);
        var timeout = snapshot ? ProfileSettings.SNAPSHOT_TIMEOUT : ProfileSettings.QUERY_TIMEOUT;
        try (GatewayCall visit = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, timeout, arguments.optionalName(DATABASE))) {
            String sql = arguments.text(SQL);
            var parameters = arguments.map(PARAMETERS);
            ReadStatement given = IntendedReading.of(visit, Guard.read(sql, parameters, visit));
            List<String> slips = UsageWarnings.inRead(sql, parameters.keySet());
            return ReadNotes.helping(visit, given, () -> {
                ReadStatement statement = ScanBudget.admit(visit, given);
                return ToolReply.of(
                        snapshot ? snapshot(visit, statement, slips, call) : inline(visit, statement, slips));
            });
        }
    }

    private static Map<String, Object> inline(GatewayCall visit, ReadStatement statement, List<String> slips) {
        InlineCsv csv = new InlineCsv(visit.profile().get(ProfileSettings.QUERY_MAX_CHARS), visit.call());
        ReadOutcome outcome =
                visit.read(statement, visit.profile().get(ProfileSettings.QUERY_MAX_ROWS), ReadNotes.hidingStates(csv));
        RenderedResult<String> rendered = csv.finish();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("data", rendered.body());
        return describe(fields, visit, statement, csv.shown(outcome), rendered, slips);
    }

    private Map<String, Object> snapshot(
            GatewayCall visit, ReadStatement statement, List<String> slips, CallContext call) {
        boolean remote = call.requester().remote();
        SnapshotStore own = remote ? snapshots.of(gateways.accounts().owner(visit.profile(), call)) : snapshots;
        try (PendingSnapshot pending = own.create()) {
            ReadOutcome outcome = visit.read(
                    statement, visit.profile().get(ProfileSettings.SNAPSHOT_MAX_ROWS), ReadNotes.hidingStates(pending));
            RenderedResult<Snapshot> rendered = pending.finish();
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("snapshot_uri", SnapshotResource.uri(rendered.body().id()));
            if (!remote) {
                fields.put("snapshot_path", rendered.body().path().toString());
            }
            return describe(fields, visit, statement, outcome, rendered, slips);
        }
    }

    private static Map<String, Object> describe(
            Map<String, Object> fields,
            GatewayCall visit,
            ReadStatement statement,
            ReadOutcome outcome,
            RenderedResult<?> rendered,
            List<String> slips) {
        fields.put("row_count", outcome.rows());
        if (outcome.truncated()) {
            fields.put("truncated", true);
            fields.put("row_limit", outcome.rows());
        }
        rendered.totals().ifPresent(totals -> fields.put("totals", totals));
        List<String> notes = new ArrayList<>(ReadNotes.onResult(visit, statement, outcome));
        notes.addAll(slips);
        notes.addAll(outcome.notes());
        notes.addAll(rendered.notes());
        if (statement.formatDropped()) {
            notes.add("FORMAT was ignored: results are always CSV.");
        }
        if (!notes.isEmpty()) {
            fields.put("notes", notes);
        }
        return fields;
    }
}
