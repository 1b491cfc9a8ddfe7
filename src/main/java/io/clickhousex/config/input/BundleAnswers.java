package io.clickhousex.config.input;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Turns what the user typed into the MCPB bundle's form, which its manifest passes on, into the usual variables. */
public final class BundleAnswers {
    private static final String DSN = "MCP_CLICKHOUSE_DSN";

    private BundleAnswers() {}

    /** The test tells whether {@code default} has a DSN without the form. A folder must not replace that one. */
    public static Environment apply(Environment given, Predicate<Environment> hasConnection) {
        if (!given.variables().containsKey("MCPB_DSN")) {
            return given;
        }
        Map<String, String> variables = new HashMap<>(given.variables());
        Optional<String> dsn = answer(given, "MCPB_DSN");
        dsn.ifPresent(value -> variables.put(DSN, value));
        answer(given, "MCPB_CONTEXT").ifPresent(folder -> variables.put("MCP_CLICKHOUSE_CONTEXT", folder));
        answer(given, "MCPB_FILES")
                .ifPresent(folder -> variables.put(
                        dsn.isPresent() || hasConnection.test(given) ? "MCP_CLICKHOUSE_PROFILES_FILES_DSN" : DSN,
                        "chdb://?files=" + PercentEncoding.encode(folder)));
        return new Environment(variables, given.origins());
    }

    /** For a field that was left empty, some hosts pass on the manifest's placeholder. */
    private static Optional<String> answer(Environment given, String name) {
        return given.get(name).filter(value -> !value.startsWith("${user_config."));
    }
}
