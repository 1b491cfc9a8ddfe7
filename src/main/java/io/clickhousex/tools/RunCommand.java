package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.change.MutationProgress;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.cluster.CheckedWrite;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.query.WeighedWrite;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.UsageWarnings;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Runs one statement of any kind, on a profile that allows writes. */
record RunCommand(Gateways gateways) implements ToolProvider {
    private static final ToolArgument SQL = ToolArgument.required("sql", JsonSchema.TEXT, "One statement");
    private static final JsonSchema RESULT = JsonSchema.object()
            .optional("written_rows", JsonSchema.INTEGER)
            .optional("written_bytes", JsonSchema.INTEGER)
            .required("query_id", JsonSchema.TEXT)
            .optional("matched_rows", JsonSchema.INTEGER)
            .optional("mutation_done", JsonSchema.FLAG)
            .optional("notes", JsonSchema.LINES);

    @Override
    public List<Tool> tools() {
        return List.of(Tool.of("run_command", Tool.Effect.WRITES, this::call)
                .describedAs("[ClickHouse] Run a write or DDL on a profile with allow_write. Returns no rows.")
                .taking(SQL, PARAMETERS, DATABASE, PROFILE)
                .returning(RESULT));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        Gateway gateway = gateways.of(arguments.optionalText(PROFILE), call);
        if (!gateway.profile().allowsWrites()) {
            throw new UserException("Profile '" + gateway.profile().name() + "' is read-only. These have allow_write: "
                    + gateways.profilesFor(call.requester()).stream()
                            .filter(Profile::allowsWrites)
                            .map(Profile::name)
                            .collect(joining(", "))
                    + ".");
        }
        Optional<String> database = arguments.optionalName(DATABASE);
        WriteStatement statement = Guard.write(
                        arguments.text(SQL), arguments.map(PARAMETERS), () -> gateway.maxQueryBytes(call))
                .with(arguments.inputs());
        List<String> notes = UsageWarnings.inWrite(
                arguments.text(SQL), arguments.map(PARAMETERS).keySet());
        call.requester().checkMayWrite();
        WeighedWrite write = WeighedWrite.of(gateway, call, database, statement, arguments.map(PARAMETERS));
        // Before the clock starts, since a person may take a while.
        DestructivePolicy.check(gateway.profile(), database, write, call.confirmation());
        long start = System.nanoTime();
        try (GatewayCall gatewayCall = gateway.begin(call, ProfileSettings.WRITE_TIMEOUT, database)) {
            CheckedWrite sent = CheckedWrite.run(gatewayCall, statement, () -> gatewayCall.write(statement));
            ReplyBuilder reply = new ReplyBuilder();
            sent.written()
                    .ifPresent(written ->
                            reply.value("written_rows", written.rows()).value("written_bytes", written.bytes()));
            reply.value("query_id", sent.outcome().queryId());
            MutationProgress progress = write.progress(gatewayCall, Duration.ofNanos(System.nanoTime() - start));
            write.review().matchedRows().ifPresent(rows -> reply.value("matched_rows", rows));
            progress.isDone().ifPresent(isDone -> reply.value("mutation_done", isDone));
            return ToolReply.of(reply.notes(write.review().findings())
                    .notes(progress.notes())
                    .notes(statement.inputNotes())
                    .notes(notes)
                    .notes(sent.notes(statement))
                    .fields());
        }
    }
}
