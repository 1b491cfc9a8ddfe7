package io.clickhousex.demo;

import io.clickhousex.config.input.Environment;
import io.clickhousex.embedded.JavaCommand;
import io.clickhousex.mcp.DemoClient;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;

/** The product on a sample database, for someone who has no ClickHouse. */
public final class DemoRunner {
    private DemoRunner() {}

    /** Progress goes to standard error, which leaves standard output to the protocol. */
    public static SampleDatabase start(Environment env) {
        return SampleDatabase.start(env, System.err::println);
    }

    /** Launches this JAR as a host would and shows its replies.  Throws if one is not as expected. */
    public static void walk(Environment env, PrintStream out) {
        try (SampleDatabase sample = start(env);
                DemoClient client = launch(env, sample)) {
            new DemoSteps(client, sample, out).run();
        }
    }

    private static DemoClient launch(Environment env, SampleDatabase sample) {
        Map<String, String> variables = new HashMap<>(env.variables());
        // Java needs the locale to open a JAR whose path is not ASCII. The user's own profiles stay out.
        variables.keySet().removeIf(name -> !name.matches("LANG|LC_.*"));
        variables.put("HOME", sample.emptyHome().toString());
        variables.put("MCP_CLICKHOUSE_DSN", sample.dsn());
        variables.put("MCP_CLICKHOUSE_TOOLSETS", "all");
        return DemoClient.launch(JavaCommand.ofThisJar(), variables, System.err::println);
    }
}
