package io.clickhousex.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.Environment;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The database {@code shop} on an engine of its own. Closing it removes both. */
public final class SampleDatabase implements AutoCloseable {
    // The engine's secret path stands in for a password. The login may write, so a refusal is the server's own doing.
    private static final String LOGIN_XML = """
            <clickhouse><users><demo>
              <password></password>
              <networks><ip>127.0.0.1</ip></networks>
              <profile>default</profile>
              <grants>
                <query>GRANT ALL ON shop.*</query>
                <query>GRANT SELECT ON system.*</query>
                <query>GRANT CREATE TEMPORARY TABLE, KILL QUERY ON *.*</query>
              </grants>
            </demo></users></clickhouse>
            """;

    private static final List<String> CONTEXT_FILES =
            List.of("context/README.md", "context/metrics.md", "context/queries/revenue_by_country.sql");

    private final EmbeddedEngine engine;

    private SampleDatabase(EmbeddedEngine engine) {
        this.engine = engine;
    }

    /** Progress goes to standard error, which leaves standard output to the protocol. */
    public static SampleDatabase start(Environment env) {
        EngineOptions options = EngineOptions.defaults().withUsersXml(LOGIN_XML).withQueryLog(true);
        EmbeddedEngine engine = EmbeddedEngine.start(env, options, System.err::println);
        try {
            String script = Uncheck.get(() -> IOUtils.toString(SampleDatabase.class.getResource("shop.sql"), UTF_8));
            for (String statement : script.strip().split(";\\R", -1)) {
                engine.execute(statement);
            }
            for (String file : CONTEXT_FILES) {
                Uncheck.run(() -> FileUtils.copyURLToFile(
                        SampleDatabase.class.getResource(file),
                        engine.folder().resolve(file).toFile()));
            }
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
        System.err.println("Started a temporary ClickHouse with the sample database shop");
        return new SampleDatabase(engine);
    }

    /** It holds the engine's secret, so keep it off command lines and out of logs. */
    public String dsn() {
        return engine.dsn("demo", "", "shop");
    }

    /** All that a server on this database reads. Its snapshots and exports go below the given home folder. */
    public Map<String, String> serverVariables(Path home) {
        return Map.ofEntries(
                Map.entry("HOME", home.toString()),
                Map.entry("MCP_CLICKHOUSE_DSN", dsn()),
                Map.entry("MCP_CLICKHOUSE_DESCRIPTION", "A sample shop"),
                Map.entry("MCP_CLICKHOUSE_TOOLSETS", "all"),
                Map.entry(
                        "MCP_CLICKHOUSE_CONTEXT",
                        engine.folder().resolve("context").toString()));
    }

    /** Holds no configuration, and goes with the engine however the demo ends. */
    Path emptyHome() {
        return engine.folder();
    }

    /** The engine's own answer, with no server in between. */
    String ask(String sql) {
        return engine.execute(sql);
    }

    @Override
    public void close() {
        engine.close();
    }
}
