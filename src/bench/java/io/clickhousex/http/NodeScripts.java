package io.clickhousex.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The scripts of {@code src/test/node} and their pinned packages, installed under {@code target}. */
record NodeScripts(Path folder) {
    record Run(int exitCode, String output) {}

    static NodeScripts install() throws IOException, InterruptedException {
        NodeScripts node = new NodeScripts(
                Files.createDirectories(Path.of("target", "node")).toAbsolutePath());
        try (Stream<Path> files = Files.list(Path.of("src", "test", "node"))) {
            for (Path file : files.toList()) {
                Files.copy(file, node.folder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        Run npm = node.run("npm", "install", "--ignore-scripts", "--engine-strict", "--no-audit", "--no-fund");
        assertThat(npm.exitCode()).as(npm.output()).isZero();
        return node;
    }

    Run run(String... command) throws IOException, InterruptedException {
        Path log = folder.resolve("last-run.log");
        Process process = new ProcessBuilder(List.of(command))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("%s ends. See %s", command[0], log)
                    .isTrue();
            return new Run(process.exitValue(), Files.readString(log));
        } finally {
            process.destroyForcibly();
        }
    }
}
