package io.clickhousex.compat;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.CallContext;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.sql.bind.TypedParameters;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.FixedPrompt;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolArgument;
import io.clickhousex.tools.api.ToolReply;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Reads on an embedded profile that may open any file or URL, and the prompt that teaches them. */
record RunChdbQuery(Gateways gateways, Setting<Integer> timeout) {
    static final String PROFILE = "chdb";

    static final FixedPrompt PROMPT =
            new FixedPrompt("chdb_initial_prompt", "How to query files and URLs with chDB", """
            Answer questions about files and URLs with run_chdb_select_query. It runs ClickHouse SQL on the data where \
            it lies, so nothing needs to be loaded, and it cannot write.

            Name the source with a table function:
            - file('sales.csv') reads CSV, TSV, JSON lines or Parquet, also compressed. A relative path starts in the \
            server's working folder.
            - file('logs/*.jsonl') reads many files as one table, and the column _file tells them apart.
            - url('https://example.com/sales.parquet') and s3('https://bucket.s3.amazonaws.com/sales/*.parquet', NOSIGN) \
            read remote data.
            - If the name does not show the format, pass it: file('sales.txt', CSVWithNames).

            Work in this order:
            1. DESCRIBE file('sales.csv') gives the columns and the types that were inferred.
            2. SELECT * FROM file('sales.csv') LIMIT 5 shows whether they were read rightly. Heed the notes that come with it.
            3. Filter, join and aggregate in SQL, so that few rows come back. A result stops at 10,000 rows, and then \
            says so.

            With each answer, say which files it came from.""");

    private static final ToolArgument QUERY = ToolArgument.required("query", JsonSchema.TEXT, "One SELECT or DESCRIBE");

    static String dsn(OfficialVariables variables, Environment environment) {
        String data = variables
                .text("CHDB_DATA_PATH")
                .filter(path -> !path.equals(":memory:"))
                .map(path -> encode(environment.path(path)))
                .orElse("");
        return "chdb://" + data + "?files=/&network=true&cwd=" + encode(Path.of(""));
    }

    Tool tool() {
        return Tool.of("run_chdb_select_query", Tool.Effect.READS_OUTSIDE, this::call)
                .describedAs(
                        "[ClickHouse] Query files and URLs with file(), url() or s3() in the embedded chDB. Returns row objects.")
                .taking(QUERY);
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        String sql = arguments.text(QUERY);
        try (GatewayCall gatewayCall = gateways.of(Optional.of(PROFILE), call).begin(call, timeout, Optional.empty())) {
            CheckedResult<OfficialResult> result = OfficialResult.checked(
                    ReadPipeline.admit(gatewayCall, sql, new TypedParameters(Map.of())), JsonRows.Shape.OBJECT, call);
            return result.written().with(result.notes()).asArray();
        }
    }

    private static String encode(Path folder) {
        return PercentEncoding.encode(EmbeddedDsn.text(folder.toAbsolutePath()));
    }
}
