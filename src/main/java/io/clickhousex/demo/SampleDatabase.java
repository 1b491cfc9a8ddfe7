package io.clickhousex.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.Environment;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;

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

    private final EmbeddedEngine engine;

    private SampleDatabase(EmbeddedEngine engine) {
        this.engine = engine;
    }

    static SampleDatabase start(Environment env, Consumer<String> progress) {
        EngineOptions options = EngineOptions.defaults().withUsersXml(LOGIN_XML).withQueryLog(true);
        EmbeddedEngine engine = EmbeddedEngine.start(env, options, progress);
        try {
            for (String statement : script().strip().split(";\\R", -1)) {
                engine.execute(statement);
            }
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
        progress.accept("Started a temporary ClickHouse with the sample database shop");
        return new SampleDatabase(engine);
    }

    /** It holds the engine's secret, so keep it off command lines and out of logs. */
    public String dsn() {
        return engine.dsn("demo", "", "shop");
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

    private static String script() {
        try (InputStream in = Objects.requireNonNull(SampleDatabase.class.getResourceAsStream("shop.sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
