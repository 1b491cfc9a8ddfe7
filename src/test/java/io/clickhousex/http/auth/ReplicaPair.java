package io.clickhousex.http.auth;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Two servers that share their folders and take each caller's own login. */
record ReplicaPair(HttpJar one, HttpJar two) implements AutoCloseable {
    /** Beside the default profile, {@code common} has a login of its own, and {@code broken} and {@code blocked} fail. */
    static ReplicaPair start(Path root) throws IOException {
        TestClickHouse engine = TestClickHouse.shared();
        String config = Files.writeString(root.resolve("config.json"), """
                        {"profiles": {"broken": {"dsn": "not a dsn"}, "blocked": {"export_dir": %s}}}""".formatted(
                                Json.write(root.resolve("config.json/exports").toString())))
                .toString();
        JarServer.Builder launch = HttpJar.withToken()
                .arguments("--config", config)
                .env("MCP_CLICKHOUSE_TOOLSETS", "all")
                .env("MCP_CLICKHOUSE_HTTP_MAX_CALLS", "2")
                .env("MCP_CLICKHOUSE_SNAPSHOT_DIR", root.resolve("snapshots").toString())
                .env("MCP_CLICKHOUSE_EXPORT_DIR", root.resolve("exports").toString())
                .env("MCP_CLICKHOUSE_CREDENTIALS", "caller")
                .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                .env("MCP_CLICKHOUSE_DESTRUCTIVE", "confirm")
                .env("MCP_CLICKHOUSE_PROFILES_BLOCKED_DSN", engine.dsn())
                .env("MCP_CLICKHOUSE_PROFILES_COMMON_DSN", engine.dsn(Login.READONLY_2));
        return new ReplicaPair(
                HttpJar.start(launch, Files.createDirectory(root.resolve("one"))),
                HttpJar.start(launch, Files.createDirectory(root.resolve("two"))));
    }

    static HttpHost as(HttpJar replica, Generation generation, String user) {
        return replica.host(generation).header("X-ClickHouse-User", user).header("X-ClickHouse-Key", Login.PASSWORD);
    }

    static HttpHost wrongKey(HttpHost host) {
        return host.header("X-ClickHouse-Key", "wrong-key");
    }

    static List<JsonNode> audit(HttpJar replica) {
        return replica.log()
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(Json::tree)
                .toList();
    }

    @Override
    public void close() {
        one.close();
        two.close();
    }
}
