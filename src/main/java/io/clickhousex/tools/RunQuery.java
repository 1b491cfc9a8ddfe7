package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.DATABASE;
import static io.clickhousex.tools.Argument.PARAMETERS;
import static io.clickhousex.tools.Argument.PROFILE;

import io.clickhousex.advice.notes.Notes;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.catalog.files.IntendedReading;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.ReadOutcome;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.results.PendingSnapshot;
import io.clickhousex.results.Rendered;
import io.clickhousex.results.Snapshot;
import io.clickhousex.results.Snapshots;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.Slips;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one read, and returns its rows inline or as a snapshot. */
record RunQuery(Gateways gateways, Snapshots snapshots) {
    private static final Argument SQL =
            Argument.required("sql", Schema.TEXT, "One SELECT, SHOW, DESCRIBE, EXISTS or EXPLAIN; no SETTINGS");
    private static final Argument SNAPSHOT =
            Argument.optional("snapshot", Schema.FLAG, "Save more rows to a file and return its URI");
    private static final Schema RESULT = Schema.object()
            .optional("data", Schema.TEXT)
            .optional("snapshot_uri", Schema.TEXT)
            .optional("snapshot_path", Schema.TEXT)
            .required("row_count", Schema.INTEGER)
            .optional("truncated", Schema.FLAG)
            .optional("row_limit", Schema.INTEGER)
            .optional("totals", Schema.TEXT)
            .optional("notes", Schema.listOf(Schema.TEXT));

    Tool tool() {
        return new Tool(
                "run_query",
                "[ClickHouse] Run read-only SQL. Returns capped CSV; NULL is \\N.",
                List.of(SQL, PARAMETERS, DATABASE, PROFILE, SNAPSHOT),
                Optional.of(RESULT),
                Tool.Effect.READS,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        boolean snapshot = arguments.flag(SNAPSHOT, false);
        var timeout = snapshot ? ProfileSettings.SNAPSHOT_TIMEOUT : ProfileSettings.QUERY_TIMEOUT;
        try (Visit visit = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, timeout, arguments.optionalName(DATABASE))) {
            String sql = arguments.text(SQL);
            var parameters = arguments.map(PARAMETERS);
            ReadStatement given = IntendedReading.of(visit, Guard.read(sql, parameters, visit));
            List<String> slips = Slips.inRead(sql, parameters.keySet());
            return Notes.helping(visit, given, () -> {
                ReadStatement statement = ScanBudget.admit(visit, given);
                return Reply.of(snapshot ? snapshot(visit, statement, slips, call) : inline(visit, statement, slips));
            });
        }
    }

    private static Map<String, Object> inline(Visit visit, ReadStatement statement, List<String> slips) {
        InlineCsv csv = new InlineCsv(visit.profile().get(ProfileSettings.QUERY_MAX_CHARS), visit.call());
        ReadOutcome outcome =
                visit.read(statement, visit.profile().get(ProfileSettings.QUERY_MAX_ROWS), Notes.hidingStates(csv));
        Rendered<String> rendered = csv.finish();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("data", rendered.body());
        return describe(fields, visit, statement, csv.shown(outcome), rendered, slips);
    }

    private Map<String, Object> snapshot(Visit visit, ReadStatement statement, List<String> slips, CallContext call) {
        boolean remote = call.requester().remote();
        Snapshots own = remote ? snapshots.of(gateways.accounts().owner(visit.profile(), call)) : snapshots;
        try (PendingSnapshot pending = own.create()) {
            ReadOutcome outcome = visit.read(
                    statement, visit.profile().get(ProfileSettings.SNAPSHOT_MAX_ROWS), Notes.hidingStates(pending));
            Rendered<Snapshot> rendered = pending.finish();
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
            Visit visit,
            ReadStatement statement,
            ReadOutcome outcome,
            Rendered<?> rendered,
            List<String> slips) {
        fields.put("row_count", outcome.rows());
        if (outcome.truncated()) {
            fields.put("truncated", true);
            fields.put("row_limit", outcome.rows());
        }
        rendered.totals().ifPresent(totals -> fields.put("totals", totals));
        List<String> notes = new ArrayList<>(Notes.onResult(visit, statement, outcome));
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
