package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.DATABASE;
import static io.clickhousex.tools.Argument.PARAMETERS;
import static io.clickhousex.tools.Argument.PROFILE;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.notes.Notes;
import io.clickhousex.advice.plan.Findings;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.advice.plan.WhatIf;
import io.clickhousex.catalog.files.IntendedReading;
import io.clickhousex.clickhouse.ErrorCodes;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.QueryFailure;
import io.clickhousex.clickhouse.Table;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Failure;
import io.clickhousex.results.Clip;
import io.clickhousex.sql.Explain;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.HypotheticalIndex;
import io.clickhousex.sql.ReadStatement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Shows how a select would run, and what would make it cheaper. */
record AnalyzeQuery(Gateways gateways) {
    private static final List<String> KNOWN_TYPES = List.of("plan", "pipeline", "syntax", "estimate", "analyze");
    private static final List<String> DEFAULT_TYPES = List.of("plan", "pipeline");
    private static final String ESTIMATE_HEADER = "database\ttable\tparts\trows\tmarks\n";
    private static final Argument SQL = Argument.required("sql", Schema.TEXT, "One SELECT");
    private static final Argument TYPES = Argument.optional(
            "types", Schema.listOf(Schema.oneOf(KNOWN_TYPES)), "Default: plan, pipeline. analyze runs it");
    private static final Argument TRY_INDEX = Argument.optional("try_index", Schema.TEXT, "E.g. id TYPE minmax");

    Tool tool() {
        Schema result =
                Schema.object().required("findings", Schema.listOf(Schema.TEXT)).optional("what_if", Schema.TEXT);
        for (String type : KNOWN_TYPES) {
            result = result.optional(type, Schema.TEXT);
        }
        return new Tool(
                "analyze_query",
                "[ClickHouse] Explain a SELECT. A plan lists only the key columns used; system.tables has the whole key.",
                List.of(SQL, PARAMETERS, DATABASE, PROFILE, TYPES, TRY_INDEX),
                Optional.of(result),
                Tool.Effect.READS,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        List<String> types = types(arguments);
        Optional<HypotheticalIndex> index = arguments.optionalText(TRY_INDEX).map(HypotheticalIndex::of);
        try (Visit visit = gateways.of(arguments.optionalText(PROFILE), call)
                .begin(call, ProfileSettings.QUERY_TIMEOUT, arguments.optionalName(DATABASE))) {
            ReadStatement select =
                    IntendedReading.of(visit, Guard.select(arguments.text(SQL), arguments.map(PARAMETERS), visit));
            if (types.contains("analyze")) {
                visit.login().version().require(26, 7, "The type 'analyze'");
            }
            if (index.isPresent()) {
                visit.login().version().require(26, 6, "try_index");
            }
            return Reply.of(Notes.helping(visit, select, () -> analyze(visit, select, types, index)));
        }
    }

    private static Map<String, Object> analyze(
            Visit visit, ReadStatement select, List<String> types, Optional<HypotheticalIndex> index) {
        ScanBudget.admitPlanning(visit, select);

        // Before any run, which would teach the engine's condition cache what to skip.
        List<String> findings = new ArrayList<>(Notes.onFiles(visit, select));
        findings.addAll(Findings.of(visit, select));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("findings", findings);
        index.ifPresent(candidate -> fields.put("what_if", WhatIf.measure(visit, select, candidate)));
        int room = visit.profile().get(ProfileSettings.QUERY_MAX_CHARS)
                - String.join("", findings).length();
        for (String type : types) {
            Explain how = Explain.valueOf(type.toUpperCase(Locale.ROOT));
            fields.put(type, Clip.middle(explain(visit, select, how), Math.max(0, room) / types.size()));
        }
        return fields;
    }

    private static String explain(Visit visit, ReadStatement select, Explain how) {
        try {
            Table lines = new Table();
            boolean cut = visit.read(ScanBudget.explain(visit, select, how), Long.MAX_VALUE, lines)
                    .truncated();
            String text =
                    lines.rows().stream().map(row -> String.join("\t", row)).collect(joining("\n"))
                            + (cut ? "\nNot seen: any lines past the login's limit on result rows." : "");
            if (how != Explain.ESTIMATE) {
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

    private static List<String> types(Arguments arguments) {
        List<String> asked = arguments.names(TYPES).stream().distinct().toList();
        if (!KNOWN_TYPES.containsAll(asked)) {
            throw new Failure("'types' holds an unknown name. Use any of: " + String.join(", ", KNOWN_TYPES) + ".");
        }
        return asked.isEmpty() ? DEFAULT_TYPES : asked;
    }
}
