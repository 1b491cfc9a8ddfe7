package io.clickhousex.testing;

import io.clickhousex.config.input.Environment;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.embedded.EngineOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The real ClickHouse that all tests of one JVM share. Give your databases and tables names of their own. */
public final class TestClickHouse {
    private static final String DSN_VARIABLE = "MCP_TEST_CLICKHOUSE_DSN";

    private final Function<Login, String> dsns;

    private TestClickHouse(Function<Login, String> dsns) {
        this.dsns = dsns;
    }

    private static final class Shared {
        static final TestClickHouse INSTANCE = new TestClickHouse(start());
    }

    public static TestClickHouse shared() {
        return Shared.INSTANCE;
    }

    /** The engine's library, for a test that starts its own engine or a JAR that does. */
    public static Path library() {
        return EngineLibrary.locate(Environment.ofProcess(), System.err::println);
    }

    /** Appends an option, percent-encoded, to a DSN that may have some already. */
    public static String withOption(String dsn, String name, String value) {
        return dsn + (dsn.contains("?") ? "&" : "?") + RawHttp.encode(name) + "=" + RawHttp.encode(value);
    }

    /** The administrator's. */
    public String dsn() {
        return dsn(Login.ADMIN);
    }

    public String dsn(Login login) {
        return dsns.apply(login);
    }

    /** The administrator's raw result: TSV with its last line feed, unless the query names a format. */
    public String query(String sql) {
        return query(sql, Map.of());
    }

    public String query(String sql, Map<String, String> urlParameters) {
        return RawHttp.query(dsn(), sql, urlParameters);
    }

    public void execute(String sql) {
        query(sql);
    }

    private static Function<Login, String> start() {
        Optional<String> given = Environment.ofProcess().get(DSN_VARIABLE);
        if (given.isPresent()) {
            return login -> {
                if (login != Login.ADMIN) {
                    throw new IllegalStateException(DSN_VARIABLE + " has no " + login + ". Tag the test @OwnLogins.");
                }
                return given.get();
            };
        }
        String image = System.getProperty("testcontainers.clickhouse.image", "");
        if (!image.isEmpty()) {
            return ContainerServer.start(image);
        }
        EngineOptions options =
                EngineOptions.defaults().withUsersXml(Login.usersXml()).withQueryLog(true);
        Optional<Path> data = MemoryFolder.create();
        EmbeddedEngine engine = EmbeddedEngine.start(
                library(),
                data.map(folder -> EngineRestarts.withDataFolder(options, folder))
                        .orElse(options));
        // The engine ends with this JVM by itself, but leaves a data folder that it was given.
        data.ifPresent(folder -> Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            engine.close();
            MemoryFolder.delete(folder);
        })));
        return login -> engine.dsn(login.user(), Login.PASSWORD);
    }
}
