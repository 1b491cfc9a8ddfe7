package io.clickhousex.testing.jar;

import io.clickhousex.mcp.DemoClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The packaged JAR, driven over stdio by the SDK's client. It inherits none of this machine's configuration. */
public final class JarServer implements AutoCloseable {
    private final Queue<String> stderr = new ConcurrentLinkedQueue<>();
    private final Path home;
    private final boolean ownsHome;
    private final DemoClient client;

    private JarServer(Builder builder) throws IOException {
        ownsHome = builder.home == null;
        home = ownsHome ? Files.createTempDirectory("mcp-clickhousex-home-") : builder.home;
        try {
            client = DemoClient.launch(builder.command(), builder.variables(home), stderr::add);
        } catch (RuntimeException e) {
            removeHome();
            throw new IllegalStateException("The JAR did not start. Its standard error:\n" + stderr(), e);
        }
    }

    public static JarServer start(Map<String, String> variables) {
        return builder().env(variables).start();
    }

    public static Builder builder() {
        return new Builder();
    }

    public CallToolResult call(String tool, Map<String, ?> arguments) {
        return client.callTool(tool, arguments);
    }

    /** The same call, with the result's text and fields at hand. */
    public DemoClient.Reply reply(String tool, Map<String, ?> arguments) {
        return client.call(tool, arguments);
    }

    public McpSyncClient client() {
        return client.sdk();
    }

    public DemoClient demoClient() {
        return client;
    }

    /** The lines that have arrived so far. */
    public String stderr() {
        return String.join("\n", stderr);
    }

    public Path home() {
        return home;
    }

    @Override
    public void close() {
        client.close();
        removeHome();
    }

    private void removeHome() {
        try {
            if (ownsHome && Files.exists(home)) {
                PathUtils.deleteDirectory(home);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static final class Builder {
        private final Map<String, String> variables = new HashMap<>();
        private final List<String> jvmFlags = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private Path jar = Path.of("target", "mcp-clickhousex.jar").toAbsolutePath();
        private List<String> launcher = List.of();
        private Path home;
        private boolean plain;

        private Builder() {}

        /** Without {@link QuickStart}'s flags. */
        public Builder plainly() {
            plain = true;
            return this;
        }

        public Builder env(String name, String value) {
            return env(Map.of(name, value));
        }

        public Builder env(Map<String, String> more) {
            variables.putAll(more);
            return this;
        }

        public Builder jvmFlags(String... more) {
            jvmFlags.addAll(List.of(more));
            return this;
        }

        public Builder arguments(String... more) {
            arguments.addAll(List.of(more));
            return this;
        }

        /** A copy, in place of the build's own. */
        public Builder jar(Path copy) {
            jar = copy;
            return this;
        }

        /** An installed form's command, in place of Java and the JAR. */
        public Builder launcher(List<String> command) {
            launcher = command;
            return this;
        }

        /** A home that the test prepares and keeps, in place of a temporary one. */
        public Builder home(Path folder) {
            home = folder;
            return this;
        }

        public JarServer start() {
            try {
                return new JarServer(this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The same launch with no client, for a test that handles the streams itself. */
        public ProcessBuilder process(Path homeFolder) {
            ProcessBuilder builder = new ProcessBuilder(command());
            builder.environment().keySet().retainAll(List.of("PATH", "SystemRoot"));
            builder.environment().putAll(variables(homeFolder));
            return launcher.isEmpty() ? builder : builder.directory(homeFolder.toFile());
        }

        private Map<String, String> variables(Path homeFolder) {
            Map<String, String> all = new HashMap<>();
            all.put("HOME", homeFolder.toString());
            all.put("USERPROFILE", homeFolder.toString());
            all.putAll(variables);
            return all;
        }

        private List<String> command() {
            if (!launcher.isEmpty()) {
                return Stream.concat(launcher.stream(), arguments.stream()).toList();
            }
            if (!Files.exists(jar)) {
                throw new IllegalStateException(jar + " is not built. Name the test *IT and run mvn verify.");
            }
            String ownJava =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            List<String> command = new ArrayList<>(List.of(System.getProperty("jar.java", ownJava)));
            if (!plain) {
                command.addAll(QuickStart.flags());
            }
            command.addAll(jvmFlags);
            command.addAll(List.of("-jar", jar.toString()));
            command.addAll(arguments);
            return command;
        }
    }
}
