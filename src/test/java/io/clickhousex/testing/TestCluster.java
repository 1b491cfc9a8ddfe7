package io.clickhousex.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.testing.network.RecordingProxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;

/**
 * A real cluster named {@code shards}, of two embedded engines, which all tests of one JVM share. Each node has every
 * {@link Login} and the database {@code d} of {@code cluster.sql}, which tests only read. In the cluster
 * {@code unsharded}, each node is alone. The same nodes also form {@code with_secret}, and have the logins and roles of
 * {@code cluster-roles.xml}. Tag a test that uses it
 * {@link Embedded}.
 */
public final class TestCluster {
    private static final String SERVER_XML = """
            <tcp_port>%s</tcp_port>
            <background_distributed_schedule_pool_size>2</background_distributed_schedule_pool_size>
            <remote_servers>
              <shards>%2$s</shards>
              <unsharded>%3$s</unsharded>
              <with_secret><secret>test</secret>%2$s</with_secret>
            </remote_servers>""";
    private static final String SHARD_XML = """
            <shard><replica><host>127.0.0.1</host><port>%s</port><user>%s</user><password>%s</password></replica></shard>""";

    private final List<Node> nodes;

    private static final class Shared {
        static final TestCluster INSTANCE = new TestCluster();
    }

    public static TestCluster shared() {
        return Shared.INSTANCE;
    }

    private TestCluster() {
        Path data = MemoryFolder.create().orElseGet(() -> Uncheck.get(() -> Files.createTempDirectory("cluster-")));
        List<Integer> tcpPorts = List.of(freePort(), freePort());
        String shards = tcpPorts.stream()
                .map(port -> SHARD_XML.formatted(port, Login.ADMIN.user(), Login.PASSWORD))
                .collect(joining());
        // One secret for all, so that a balancer may send a request to any node.
        String secret = EngineOptions.defaults().secret();
        nodes = tcpPorts.stream()
                .map(port -> new Node(
                        port,
                        new EngineOptions(
                                usersXml(),
                                SERVER_XML.formatted(
                                        port, shards, SHARD_XML.formatted(port, Login.ADMIN.user(), Login.PASSWORD)),
                                data.resolve("node-" + port),
                                freePort(),
                                secret,
                                true,
                                null)))
                .toList();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            nodes.forEach(node -> node.engine.close());
            MemoryFolder.delete(data);
        }));
        String script = Uncheck.get(() -> IOUtils.resourceToString("/cluster.sql", UTF_8));
        for (String statement : script.split(";\n", 0)) {
            if (statement.contains("INSERT INTO")) {
                insert(statement);
            } else {
                onEveryNode(statement);
            }
        }
    }

    private static String usersXml() {
        String roles = Uncheck.get(() -> IOUtils.resourceToString("/cluster-roles.xml", UTF_8));
        return Login.usersXml().replace("</users>", StringUtils.substringBetween(roles, "<users>", "</clickhouse>"));
    }

    /** Shards count from 1, as {@code _shard_num} does. */
    public Node shard(int number) {
        return nodes.get(number - 1);
    }

    /** The administrator's, on the first node. */
    public String dsn() {
        return dsn(Login.ADMIN);
    }

    public String dsn(Login login) {
        return shard(1).dsn(login);
    }

    /** The administrator's raw result on the first node. */
    public String query(String sql) {
        return shard(1).query(sql);
    }

    /** Stands in for {@code ON CLUSTER}, which needs Keeper. */
    public void onEveryNode(String... statements) {
        nodes.forEach(node -> List.of(statements).forEach(node::query));
    }

    /** Returns once the rows are on their shards. */
    public void insert(String sql) {
        RawHttp.query(dsn(), sql, Map.of("distributed_foreground_insert", "1"));
    }

    /** Sends each request to the next node in turn, starting with the first, even on one connection. */
    public RecordingProxy balancer(Login login) {
        RecordingProxy proxy = Uncheck.get(() -> new RecordingProxy(dsn(login)));
        AtomicInteger turn = new AtomicInteger();
        proxy.always((request, link) -> link.forward(
                request, nodes.get(turn.getAndIncrement() % nodes.size()).httpPort()));
        return proxy;
    }

    private static int freePort() {
        return Uncheck.getAsInt(() -> {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        });
    }

    /** One server of the cluster. */
    public static final class Node {
        private final int tcpPort;
        private final EngineOptions options;
        private volatile EmbeddedEngine engine;

        private Node(int tcpPort, EngineOptions options) {
            this.tcpPort = tcpPort;
            this.options = options;
            engine = launch(options);
        }

        private static EmbeddedEngine launch(EngineOptions options) {
            // The engine forgets its query log, and makes no new one while the files of the old one are there.
            Uncheck.run(() -> FileUtils.deleteDirectory(
                    options.dataFolder().resolve("data/system").toFile()));
            EmbeddedEngine engine = EmbeddedEngine.start(TestClickHouse.library(), options);
            engine.execute("SYSTEM START LISTEN TCP");
            return engine;
        }

        public String dsn(Login login) {
            return engine.dsn(login.user(), Login.PASSWORD);
        }

        public String query(String sql) {
            return RawHttp.query(dsn(Login.ADMIN), sql, Map.of());
        }

        public int httpPort() {
            return options.port();
        }

        /** All nodes share a host name, so this tells them apart. */
        public int tcpPort() {
            return tcpPort;
        }

        /** As {@code system.clusters} gives it. */
        public String address() {
            return "127.0.0.1:" + tcpPort;
        }

        /** The node refuses connections. It comes back with its tables, which takes a second or two. */
        public void whileStopped(Runnable test) {
            engine.close();
            try {
                test.run();
            } finally {
                engine = launch(options);
            }
        }

        /** The node accepts connections and never answers. It is restarted afterwards, as it may abort on thawing. */
        public void whileFrozen(Runnable test) {
            signal("-STOP");
            try {
                test.run();
            } finally {
                signal("-KILL");
                whileStopped(() -> {});
            }
        }

        private void signal(String name) {
            Process kill =
                    Uncheck.get(() -> new ProcessBuilder("sh", "-c", "kill " + name + " " + engine.pid()).start());
            if (kill.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("kill " + name + " failed");
            }
        }
    }
}
