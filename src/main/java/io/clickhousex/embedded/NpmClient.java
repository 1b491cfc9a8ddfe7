package io.clickhousex.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The user's own npm, which already knows their registry, proxy and certificates. */
record NpmClient(Environment env, Path program, Path folder, Consumer<String> progress) {
    private static final int PROGRESS_SECONDS = 5;
    private static final String OTHER_WAYS = ", or use this server's -full archive or bundle, which holds the engine,"
            + " or set CHDB_LIBRARY_PATH to a libchdb file.";

    NpmClient(Environment env, Path folder, Consumer<String> progress) {
        this(env, find(env), folder, progress);
    }

    /** Downloads the package's tarball, without installing it or running any of its scripts. */
    Path pack(String spec) throws IOException, InterruptedException {
        run("pack", spec, "--ignore-scripts");
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".tgz"))
                    .findFirst()
                    .orElseThrow(() -> new IOException("npm pack wrote no tarball"));
        }
    }

    String publishedDigest(String spec) throws IOException, InterruptedException {
        return run("view", spec, "dist.integrity", "--json=false").strip();
    }

    private String run(String... arguments) throws IOException, InterruptedException {
        Path out = folder.resolve("npm.out");
        Path err = folder.resolve("npm.err");
        ProcessBuilder builder = new ProcessBuilder(program.toString(), "--loglevel=error")
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.command().addAll(1, List.of(arguments));
        builder.environment().clear();
        builder.environment().putAll(env.variables());
        Process npm = builder.start();
        try {
            for (int waited = PROGRESS_SECONDS; !npm.waitFor(PROGRESS_SECONDS, SECONDS); waited += PROGRESS_SECONDS) {
                progress.accept("Still downloading (" + waited + " s)");
            }
        } finally {
            npm.destroy();
        }
        if (npm.exitValue() != 0) {
            String reason = read(err).lines().limit(3).map(String::strip).collect(joining("; "));
            throw new UserException("npm could not fetch the embedded engine: " + reason
                    + ". Check the network and npm's registry" + OTHER_WAYS);
        }
        return read(out);
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    private static Path find(Environment env) {
        return Arrays.stream(env.get("PATH").orElse("").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> env.path(entry).resolve("npm").toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(
                        () -> new UserException("The embedded engine is fetched with npm, which is not on the PATH."
                                + " Install Node.js" + OTHER_WAYS));
    }
}
