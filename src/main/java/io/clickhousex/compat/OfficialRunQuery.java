package io.clickhousex.compat;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.ReadOnlyRefusal;
import io.clickhousex.cluster.CheckedWrite;
import io.clickhousex.config.setting.DestructiveMode;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.WeighedWrite;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.UsageWarnings;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.bind.TypedParameters;
import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.sql.rules.QuerySizeRule;
import io.clickhousex.tools.DestructivePolicy;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** One tool for reads and writes. What the guard admits as a read takes the read path. */
record OfficialRunQuery(Gateways gateways, Setting<Integer> timeout) {
    private static final ToolArgument QUERY = ToolArgument.required("query", JsonSchema.TEXT, "One SQL statement");
    private static final ToolArgument PARAMS =
            ToolArgument.optional("params", JsonSchema.MAP, "Values for {name:Type}");

    Tool tool() {
        Gateway gateway = gateways.of(Optional.empty());
        String reach = !allowsWrites(gateway)
                ? "read-only SQL, "
                        + (gateway.profile().get(ProfileSettings.QUERY_SETTINGS)
                                ? "which may end in safe SETTINGS"
                                : "with no SETTINGS clause")
                : refusesDrops(gateway) ? "SQL, also writes that remove no data" : "any SQL, also writes";
        return Tool.of("run_query", allowsWrites(gateway) ? Tool.Effect.READS_OR_WRITES : Tool.Effect.READS, this::call)
                .describedAs("[ClickHouse] Run " + reach + ". Returns columns and up to 10,000 rows.")
                .taking(QUERY, PARAMS);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        Gateway gateway = gateways.of(Optional.empty(), call);
        String sql = arguments.text(QUERY);
        TypedParameters params = new TypedParameters(arguments.map(PARAMS));
        try (GatewayCall gatewayCall = gateway.begin(call, timeout, Optional.empty())) {
            Catalog catalog = new Catalog(gatewayCall);
            Optional<ReadStatement> read = allowsWrites(gateway)
                    ? asRead(sql, params, catalog, call.requester())
                    : Optional.of(
                            ReadPipeline.explainingRefusal(gatewayCall, sql, () -> Guard.read(sql, params, catalog)));
            // With SETTINGS, a caller who may write can still run what a read cannot.
            boolean mayFallBack = allowsWrites(gateway)
                    && call.requester().mayWrite()
                    && read.filter(own -> !own.settings().isEmpty()).isPresent();
            if (read.isPresent()
                    && !(mayFallBack && gatewayCall.requestedBy(read.get()).wouldRaise())) {
                try {
                    CheckedResult<OfficialResult> result = OfficialResult.checked(
                            ReadPipeline.of(gatewayCall, read.get()), JsonRows.Shape.ARRAY, call);
                    return result.written().asTable(result.notes());
                } catch (ReadOnlyRefusal refusal) {
                    if (!mayFallBack) {
                        throw refusal;
                    }
                }
            }
        }
        WriteStatement statement = Guard.write(sql, params, () -> gateway.maxQueryBytes(call));
        call.requester().checkMayWrite();
        return write(gateway, WeighedWrite.of(gateway, call, Optional.empty(), statement, params), call);
    }

    /** Nothing if the guard refuses it. When the catalogue could not be asked, the guard has not decided. */
    private static Optional<ReadStatement> asRead(
            String sql, TypedParameters params, GuardContext catalogue, Requester requester) {
        QuerySizeRule.check(sql, catalogue::maxQueryBytes);
        AtomicBoolean asking = new AtomicBoolean();
        try {
            return Optional.of(Guard.read(sql, params, new GuardContext() {
                @Override
                public boolean isParameterisedView(Optional<String> database, String name) {
                    asking.set(true);
                    boolean isView = catalogue.isParameterisedView(database, name);
                    asking.set(false);
                    return isView;
                }

                @Override
                public boolean takesQuerySettings() {
                    return catalogue.takesQuerySettings();
                }
            }));
        } catch (UserException failure) {
            if (asking.get()) {
                throw failure;
            }
            if (!requester.mayWrite()) {
                // It may be a mistyped read, which a new token would not mend.
                throw failure.after("This token may not write; that needs a sign-in with the write scope. As a read:");
            }
            return Optional.empty();
        }
    }

    private ToolReply write(Gateway gateway, WeighedWrite write, CallContext call) {
        WriteStatement statement = write.statement();
        if (write.destructive().isPresent() && refusesDrops(gateway)) {
            throw new UserException(write.destructive().get()
                    + " was not run: it is destructive. Ask the user to run it, or to set CLICKHOUSE_ALLOW_DROP=true."
                    + write.figures());
        }
        DestructivePolicy.check(gateway.profile(), Optional.empty(), write, call.confirmation());
        long start = System.nanoTime();
        try (GatewayCall gatewayCall = gateway.begin(call, timeout, Optional.empty())) {
            List<String> notes = new ArrayList<>();
            OfficialResult result = OfficialResult.read(JsonRows.Shape.ARRAY, gatewayCall.call(), sink -> {
                CheckedWrite sent = CheckedWrite.run(
                        gatewayCall, statement, () -> gatewayCall.write(statement, JsonRows.MAX_ROWS, sink));
                notes.addAll(sent.reach());
                return sent.outcome().returned().orElse(OfficialResult.NOTHING);
            });
            notes.addAll(0, write.notesAfter(gatewayCall, Duration.ofNanos(System.nanoTime() - start)));
            return result.with(UsageWarnings.fleeting(statement.text()).stream().toList())
                    .asTable(notes);
        }
    }

    private static boolean allowsWrites(Gateway gateway) {
        return gateway.profile().get(ProfileSettings.ALLOW_WRITE);
    }

    private static boolean refusesDrops(Gateway gateway) {
        return gateway.profile().get(ProfileSettings.DESTRUCTIVE) == DestructiveMode.REFUSE;
    }
}
