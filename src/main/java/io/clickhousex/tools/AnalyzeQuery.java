package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.DATABASE;
import static io.clickhousex.tools.Argument.PARAMETERS;
import static io.clickhousex.tools.Argument.PROFILE;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Failure;
import io.clickhousex.results.Clip;
import io.clickhousex.sql.Explain;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Shows how a select would run. */
record AnalyzeQuery(Gateways gateways) {
    private static final List<String> KNOWN_TYPES = List.of("plan", "pipeline", "syntax");
    private static final List<String> DEFAULT_TYPES = List.of("plan", "pipeline");
    private static final Argument SQL = Argument.required("sql", Schema.TEXT, "One SELECT");
    private static final Argument TYPES =
            Argument.optional("types", Schema.listOf(Schema.oneOf(KNOWN_TYPES)), "Default: plan, pipeline");

    Tool tool() {
        Schema result = Schema.object();
        for (String type : KNOWN_TYPES) {
            result = result.optional(type, Schema.TEXT);
        }
        return new Tool(
                "analyze_query",
                "[ClickHouse] Explain a SELECT. A plan lists only the key columns used; system.tables has the whole key.",
                List.of(SQL, PARAMETERS, DATABASE, PROFILE, TYPES),
                Optional.of(result),
                Tool.Effect.READS,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        List<String> types = types(arguments);
        try (Visit visit = gateways.of(arguments.optionalText(PROFILE))
                .begin(call, ProfileSettings.QUERY_TIMEOUT, arguments.optionalText(DATABASE))) {
            ReadStatement select = Guard.select(arguments.text(SQL), arguments.map(PARAMETERS), visit);
            int share = visit.profile().get(ProfileSettings.QUERY_MAX_CHARS) / types.size();
            Map<String, Object> fields = new LinkedHashMap<>();
            for (String type : types) {
                Explain how = Explain.valueOf(type.toUpperCase(Locale.ROOT));
                fields.put(type, Clip.middle(visit.text(select.explain(how)), share));
            }
            return Reply.of(fields);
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
