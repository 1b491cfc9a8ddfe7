package io.clickhousex.tools;

import static io.clickhousex.tools.api.ToolArgument.DATABASE;
import static io.clickhousex.tools.api.ToolArgument.PARAMETERS;
import static io.clickhousex.tools.api.ToolArgument.PROFILE;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.plan.IndexTrial;
import io.clickhousex.advice.plan.PlanFindings;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.query.WeighedWrite;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.HypotheticalIndex;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.rules.ReadKindRule;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Shows how a select would run and what would make it cheaper, or what a write would do. */
record AnalyzeQuery(Gateways gateways) {
    private static final List<String> KNOWN_TYPES = List.of("plan", "pipeline", "syntax", "estimate", "analyze");
    private static final List<String> DEFAULT_TYPES = List.of("plan", "pipeline");

    /** For each part that the caller did not name. The plan of many joins is several times as long. */
    private static final int DEFAULT_PART_CHARS = 3_000;

    private static final String ESTIMATE_HEADER = "database\ttable\tparts\trows\tmarks\n";
    private static final Pattern STEP_DETAIL =
            Pattern.compile("[ │]*+(?:[\\w -]+:.*|PrimaryKey|Min-?Max|Partition|Skip|Prewhere filter)?|[ │]*│[^├└]*");
    private static final ToolArgument SQL = ToolArgument.required("sql", JsonSchema.TEXT, "One statement");
    private static final ToolArgument TYPES = ToolArgument.optional(
            "types", JsonSchema.listOf(JsonSchema.oneOf(KNOWN_TYPES)), "Default: plan, pipeline. analyze runs it");
    private static final ToolArgument TRY_INDEX =
            ToolArgument.optional("try_index", JsonSchema.TEXT, "E.g. id TYPE minmax");

    Tool tool() {
        JsonSchema result = JsonSchema.object()
                .required("findings", JsonSchema.listOf(JsonSchema.TEXT))
                .optional("destructive", JsonSchema.FLAG)
                .optional("matched_rows", JsonSchema.INTEGER)
                .optional("what_if", JsonSchema.TEXT);
        for (String type : KNOWN_TYPES) {
            result = result.optional(type, JsonSchema.TEXT);
        }
        return Tool.of("analyze_query", Tool.Effect.READS, this::call)
                .describedAs(
                        "[ClickHouse] Explain a SELECT, or weigh a write or DDL without running it. A plan lists only the key columns used.")
                .taking(SQL, PARAMETERS, DATABASE, PROFILE, TYPES, TRY_INDEX)
                .returning(result);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        List<String> types = types(arguments);
        if (ReadKindRule.opensWrite(arguments.text(SQL))) {
            return ToolReply.of(weigh(arguments, call));
        }
        Optional<HypotheticalIndex> index = arguments.optionalText(TRY_INDEX).map(HypotheticalIndex::of);
        try (GatewayCall gatewayCall = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, arguments.optionalName(DATABASE))) {
            ReadPipeline read = ReadPipeline.of(
                    gatewayCall,
                    ReadPipeline.explainingRefusal(
                            gatewayCall,
                            arguments.text(SQL),
                            () -> Guard.select(
                                    arguments.text(SQL), arguments.map(PARAMETERS), new Catalog(gatewayCall))));
            if (types.contains("analyze")) {
                gatewayCall.login().version().require(26, 7, "The type 'analyze'");
            }
            if (index.isPresent()) {
                gatewayCall.login().version().require(26, 6, "try_index");
            }
            return ToolReply.of(read.explainingErrors(() -> analyze(gatewayCall, read, types, index)));
        }
    }

    private Map<String, Object> weigh(CallArguments arguments, CallContext call) {
        Gateway gateway = gateways.of(arguments.optionalText(PROFILE), call);
        WriteStatement statement =
                Guard.write(arguments.text(SQL), arguments.map(PARAMETERS), () -> gateway.maxQueryBytes(call));
        WeighedWrite write =
                WeighedWrite.of(gateway, call, arguments.optionalName(DATABASE), statement, arguments.map(PARAMETERS));
        if (write.review().syntaxError().isPresent()) {
            throw write.review().syntaxError().get();
        }
        ReplyBuilder reply = new ReplyBuilder()
                .value("findings", write.review().findings())
                .value("destructive", write.destructive().isPresent());
        write.review().matchedRows().ifPresent(rows -> reply.value("matched_rows", rows));
        return reply.fields();
    }

    private static Map<String, Object> analyze(
            GatewayCall gatewayCall, ReadPipeline read, List<String> types, Optional<HypotheticalIndex> index) {
        ReadStatement select = read.statement();
        ScanBudget.admitPlanning(gatewayCall, select);

        // Before any run, which would teach the engine's condition cache what to skip.
        List<String> findings = new ArrayList<>(read.notesOnFiles());
        findings.addAll(PlanFindings.of(gatewayCall, select));
        gatewayCall.requestedBy(select).note().ifPresent(findings::add);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("findings", findings);
        index.ifPresent(candidate -> fields.put("what_if", IndexTrial.measure(gatewayCall, select, candidate)));
        int room = gatewayCall.profile().get(ProfileSettings.QUERY_MAX_CHARS)
                - String.join("", findings).length();
        List<String> shown = types.isEmpty() ? DEFAULT_TYPES : types;
        int share = Math.max(0, room) / shown.size();
        for (String type : shown) {
            String text = explain(gatewayCall, select, ExplainKind.valueOf(type.toUpperCase(Locale.ROOT)));
            fields.put(
                    type,
                    types.isEmpty() && share > DEFAULT_PART_CHARS
                            ? abridged(text, type)
                            : MiddleTruncation.middle(text, share));
        }
        return fields;
    }

    /** Keeps the steps of a long plan before their details. */
    private static String abridged(String text, String type) {
        if (text.length() <= DEFAULT_PART_CHARS) {
            return text;
        }
        String steps = text.lines()
                .filter(line -> !STEP_DETAIL.matcher(line).matches())
                .collect(joining("\n"));
        String hint = "\nAbridged: name " + type + " in types for all of it.";
        return MiddleTruncation.middle(steps, DEFAULT_PART_CHARS - hint.length()) + hint;
    }

    private static String explain(GatewayCall gatewayCall, ReadStatement select, ExplainKind how) {
        try {
            TextResult lines = new TextResult();
            boolean cut = gatewayCall
                    .read(ScanBudget.explain(gatewayCall, select, how), Long.MAX_VALUE, lines)
                    .truncated();
            String text =
                    lines.rows().stream().map(row -> String.join("\t", row)).collect(joining("\n"))
                            + (cut ? "\nNot seen: any lines past the login's limit on result rows." : "");
            if (how != ExplainKind.ESTIMATE) {
                return text;
            }
            return text.isEmpty()
                    ? "None: ClickHouse estimates only direct scans of MergeTree tables."
                    : ESTIMATE_HEADER + text;
        } catch (QueryFailure failure) {
            if (failure.code() != ErrorCodes.TOO_MANY_ROWS_OR_BYTES) {
                throw failure;
            }
            return "Not seen: " + failure.serverText();
        }
    }

    private static List<String> types(CallArguments arguments) {
        List<String> asked = arguments.names(TYPES).stream().distinct().toList();
        if (!KNOWN_TYPES.containsAll(asked)) {
            throw new UserException(
                    "'types' holds an unknown name. Use any of: " + String.join(", ", KNOWN_TYPES) + ".");
        }
        return asked;
    }
}
