package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.embedded.JavaCommand;
import io.clickhousex.results.ResultQueries.Answer;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Little memory and little disk, which need a process of their own. */
class LowMemoryAndDiskTest {
    private static final String DSN_VARIABLE = "SCARCITY_DSN";

    @TempDir
    private Path folder;

    /** Takes a folder, then pairs of a kind of result and its query. Prints a line for each. */
    static final class Child {
        private Child() {}

        public static void main(String[] args) {
            SnapshotStore snapshots = new SnapshotStore(Path.of(args[0]));
            try (ResultQueries queries = new ResultQueries(System.getenv(DSN_VARIABLE))) {
                for (int i = 1; i < args.length; i += 2) {
                    try {
                        System.out.println(
                                args[i].equals("inline")
                                        ? describe(queries.inline(args[i + 1]))
                                        : snapshots
                                                .read(
                                                        queries.snapshot(snapshots, args[i + 1])
                                                                .body()
                                                                .id(),
                                                        CallContext.detached().memory())
                                                .length());
                    } catch (UserException failure) {
                        System.out.println(failure.getMessage());
                    }
                }
            }
        }

        private static String describe(Answer<String> answer) {
            return "truncated=" + answer.truncated() + " fits=" + (answer.body().length() <= ResultQueries.BUDGET) + " "
                    + answer.body().replaceAll("\\s+", " ");
        }
    }

    @Test
    void inlineResultsOfAnySizeFitIn64Megabytes() throws Exception {
        List<String> lines = run(
                "unlimited",
                "inline",
                "SELECT 'start' || repeat(repeat('x', 1000), 100000) || 'end' AS v",
                "inline",
                "SELECT number, repeat('z', 80) FROM numbers(5000000000)",
                "inline",
                "SELECT repeat('y', 1000000) AS v FROM numbers(150)",
                "inline",
                "SELECT if(count() = 1, 'a', repeat(repeat(unhex('FF'), 1000), 8000)) AS v FROM numbers(2) GROUP BY number WITH TOTALS");

        assertThat(lines).hasSize(4);
        assertThat(lines.get(0))
                .startsWith("truncated=false fits=true v startxx")
                .contains("[99960036 chars cut]")
                .endsWith("xxend ");
        assertThat(lines.get(1)).startsWith("truncated=true fits=true");
        assertThat(lines.get(2)).startsWith("truncated=false fits=true");
        assertThat(lines.get(3)).isEqualTo("truncated=false fits=true v a a ");
    }

    @Test
    void aSnapshotTooLargeForTheHeapIsWrittenAndReadingItGivesItsPath() throws Exception {
        List<String> lines = run("unlimited", "snapshot", "SELECT repeat(repeat('x', 1000), 50000) AS v");

        try (Stream<Path> files = Files.list(folder)) {
            Path file = files.findFirst().orElseThrow();
            assertThat(file).hasSize(50_000_005);
            assertThat(lines)
                    .singleElement()
                    .asString()
                    .contains("too large for this server's memory", file.toString());
        }
    }

    /** A limit on file size fails a write midway, as a full disk does. */
    @Test
    void aFailedWriteLeavesNoFile() throws Exception {
        List<String> lines =
                run("2048", "snapshot", "SELECT repeat('x', 1000) FROM numbers(10000)", "inline", "SELECT 1 AS a");

        assertThat(lines).hasSize(2).endsWith("truncated=false fits=true a 1 ");
        assertThat(lines.get(0))
                .startsWith("The snapshot could not be written in " + folder)
                .contains("free space");
        assertThat(folder).isEmptyDirectory();
    }

    private List<String> run(String maxFileBlocks, String... queries) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f \"$0\" && exec \"$@\"", maxFileBlocks));
        command.addAll(JavaCommand.of(
                List.of("-Xmx64m", "-XX:TieredStopAtLevel=1"), Child.class.getName(), folder.toString()));
        command.addAll(List.of(queries));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put(DSN_VARIABLE, TestClickHouse.shared().dsn());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Process child = builder.start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
        return output.lines().toList();
    }
}
