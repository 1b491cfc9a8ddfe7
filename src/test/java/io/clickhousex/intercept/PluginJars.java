package io.clickhousex.intercept;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.plugin.Interceptor;
import io.clickhousex.plugin.Request;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;

/** Builds plugins against the packaged JAR, as docs/guides/plugins.md does. */
public final class PluginJars {
    private PluginJars() {}

    static Path tenants(Path folder) {
        return build(folder.resolve("tenants"), "examples/tenants/TenantRouter.java", Path.of("examples/tenants"));
    }

    public static Path scripted(Path folder) throws IOException {
        return build(
                folder.resolve("scripted"), "src/test/resources/plugins/Scripted.java", listing(folder, "Scripted"));
    }

    /** One that changes nothing. Its class is compiled already, so it is quick to make. */
    public static Path passive(Path folder) throws IOException {
        Path jar = folder.resolve("passive.jar");
        String name = Passive.class.getName();
        URL classes = Passive.class.getProtectionDomain().getCodeSource().getLocation();
        run(
                "jar",
                "cf",
                jar,
                "-C",
                Path.of(URI.create(classes.toString())),
                name.replace('.', '/') + ".class",
                "-C",
                listing(folder, name),
                "META-INF");
        return jar;
    }

    public static final class Passive implements Interceptor {
        @Override
        public void intercept(Request request) {
            request.proceed();
        }
    }

    /** A JAR with nothing but a list of interceptors. */
    static Path listingOnly(Path folder, String names) throws IOException {
        Path jar = folder.resolve("listing.jar");
        run("jar", "cf", jar, "-C", listing(folder, names), "META-INF");
        return jar;
    }

    private static Path listing(Path folder, String names) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(Interceptor.class.getName()), names);
        return folder;
    }

    private static Path build(Path classes, String source, Path resources) {
        Path jar = Path.of(classes + " 100%.jar");
        run("javac", "--release", "17", "-cp", "target/mcp-clickhousex.jar", "-d", classes, source);
        run("jar", "cf", jar, "-C", classes, ".", "-C", resources, "META-INF");
        return jar;
    }

    private static void run(String tool, Object... arguments) {
        String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
                .as(tool)
                .isZero();
    }
}
