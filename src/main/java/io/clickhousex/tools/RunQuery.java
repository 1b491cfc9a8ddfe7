package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;

import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.ResultForm;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.results.RenderedResult;
import io.clickhousex.results.RowSource;
import io.clickhousex.results.snapshot.PendingSnapshot;
import io.clickhousex.results.snapshot.Snapshot;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.sql.rules.ReadKind;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;

/** Runs one read, and returns its rows inline or as a snapshot. */
public record RunQuery(Gateways gateways, SnapshotStore snapshots, boolean canSummarize) {
    private static final ToolArgument SQL = ToolArgument.required(
            "sql", JsonSchema.TEXT, "One SELECT, SHOW, DESCRIBE, EXISTS or EXPLAIN; safe SETTINGS last");
    private static final ToolArgument SNAPSHOT =
            ToolArgument.optional("snapshot", JsonSchema.FLAG, "Save more rows to a file and return its URI");
    public static final JsonSchema RESULT = JsonSchema.object()
            .optional("data", JsonSchema.TEXT)
            .optional("snapshot_uri", JsonSchema.TEXT)
            .optional("snapshot_path", JsonSchema.TEXT)
            .required("row_count", JsonSchema.INTEGER)
            .optional("truncated", JsonSchema.FLAG)
            .optional("row_limit", JsonSchema.INTEGER)
            .optional("totals", JsonSchema.TEXT)
            .optional("notes", JsonSchema.listOf(JsonSchema.TEXT));

    Tool tool() {
        return Tool.of("run_query", Tool.Effect.READS, this::call)
                .describedAs("[ClickHouse] Run read-only SQL. Returns capped CSV; NULL is \\N.")
                .taking(SQL, PARAMETERS, DATABASE, PROFILE, SNAPSHOT)
                .returning(RESULT);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        boolean snapshot = arguments.flag(SNAPSHOT, false);
        var timeout = snapshot ? ProfileSettings.SNAPSHOT_TIMEOUT : ProfileSettings.QUERY_TIMEOUT;
        try (GatewayCall gatewayCall = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, timeout, arguments.optionalName(DATABASE))) {
            ReadPipeline read =
                    ReadPipeline.admit(gatewayCall, arguments.text(SQL), arguments.map(PARAMETERS), arguments.inputs());
            CheckedResult<ReplyBuilder> result = read.run(
                    ResultForm.SHOWN, rows -> snapshot ? snapshot(gatewayCall, rows) : inline(gatewayCall, rows));
            ReplyBuilder reply = result.written().notesFirst(result.notes());
            if (read.statement().formatDropped()) {
                reply.note("FORMAT was ignored: results are always CSV.");
            }
            // summarize_query takes no inputs.
            if (canSummarize
                    && arguments.inputs().isEmpty()
                    && read.statement().kind() == ReadKind.SELECT
                    && reply.fields().containsKey("truncated")) {
                reply.note("These are only the first rows. summarize_query describes them all.");
            }
            return ToolReply.of(reply.fields());
        }
    }

    public static ReplyBuilder inline(GatewayCall gatewayCall, RowSource rows) {
        InlineCsv csv = new InlineCsv(gatewayCall.profile().get(ProfileSettings.QUERY_MAX_CHARS), gatewayCall.call());
        ReadOutcome outcome = rows.read(gatewayCall.profile().get(ProfileSettings.QUERY_MAX_ROWS), csv);
        RenderedResult<String> rendered = csv.finish();
        return describe(new ReplyBuilder().value("data", rendered.body()), csv.shown(outcome), rendered);
    }

    private ReplyBuilder snapshot(GatewayCall gatewayCall, RowSource rows) {
        boolean remote = gatewayCall.call().requester().remote();
        SnapshotStore own =
                remote ? snapshots.of(gateways.logins().owner(gatewayCall.profile(), gatewayCall.call())) : snapshots;
        try (PendingSnapshot pending = own.create()) {
            ReadOutcome outcome = rows.read(gatewayCall.profile().get(ProfileSettings.SNAPSHOT_MAX_ROWS), pending);
            RenderedResult<Snapshot> rendered = pending.finish();
            ReplyBuilder reply = new ReplyBuilder()
                    .put("snapshot_uri", CoreTools.snapshotUri(rendered.body().id()))
                    .put("snapshot_path", remote ? "" : rendered.body().path().toString());
            return describe(reply, outcome, rendered);
        }
    }

    private static ReplyBuilder describe(ReplyBuilder reply, ReadOutcome outcome, RenderedResult<?> rendered) {
        reply.value("row_count", outcome.rows());
        if (outcome.truncated()) {
            reply.value("truncated", true).value("row_limit", outcome.rows());
        }
        rendered.totals().ifPresent(totals -> reply.value("totals", totals));
        return reply.notes(outcome.notes()).notes(rendered.notes());
    }
}
