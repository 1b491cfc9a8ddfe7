package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.tools.api.ChangingTools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ContextFilesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeExample() {
        ContextServer.writeExample(folder);
    }

    static Stream<Named<Function<String, byte[]>>> savedForms() {
        return Stream.of(
                Named.of(
                        "CRLF with a byte order mark", text -> ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8)),
                Named.of("CR", text -> text.replace('\n', '\r').getBytes(UTF_8)),
                Named.of("UTF-16", text -> ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE)),
                Named.of(
                        "other marks",
                        text -> text.replace("# Metrics", "---\ntitle: x\n---\nMetrics\n=======")
                                .replace("## team.rides", "##\u00A0`team.rides` ##")
                                .replace("- filter:", "* **Filter:**\u00A0")
                                .replace("-- Revenue", "/* Revenue")
                                .replace("-- @param", " * @param")
                                .replace("(default: 2)", "(Default = 2). */")
                                .replace("UInt8}", "UInt8};")
                                .getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void filesReadAsEditorsSaveThem(Function<String, byte[]> save) {
        write(folder, "metrics.md", save.apply(ContextServer.METRICS));
        write(folder, "queries/revenue_by_city.sql", save.apply(ContextServer.BY_CITY));
        write(folder, "queries/._revenue_by_city.sql", new byte[] {0, -1});
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.tools.call("get_context", Map.of()).lines("index"))
                    .containsExactly("Revenue", "Active rider", "team.rides");
            assertThat(server.tools.notes("SELECT count() FROM team.rides"))
                    .singleElement()
                    .asString()
                    .endsWith("`status = 'completed'`. Cancelled rides are never charged.");
            assertThat(server.now().find("revenue_by_city").orElseThrow().description())
                    .isEqualTo("[ClickHouse] Revenue of completed rides for each city, in one month.");
            assertThat(server.data("revenue_by_city", Map.of("month", "2026-01-09"))
                            .split(" ", -1))
                    .hasSize(3);
            assertThat(server.warnings).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        queries/open.sql      | -- Text~SELECT 1,~'open~FROM t                 | 3 | not closed
        queries/bracket.sql   | SELECT 1,~~sum(x~FROM t                        | 3 | bracket
        queries/write.sql     | -- Text~DROP TABLE t                           | 2 | read-only
        queries/two.sql       | SELECT 1; SELECT 2                             | 1 | more than one
        queries/empty.sql     | -- Text                                        | 1 | empty
        queries/python.sql    | SELECT~%(n)s                                   | 2 | {name:Type}
        queries/default.sql   | --~-- @param n N (default: 300)~SELECT {n:UInt8} | 2 | default
        queries/two words.sql | SELECT 1                                       | 1 | Rename
        queries/run_query.sql | SELECT 1                                       | 1 | collides with a tool
        queries/z/revenue_by_city.sql | SELECT 1                               | 1 | collides with
        rule.md               | # team.rides~~- filter: is_test = 0            | 3 | backticks
        lost.md               | # All our rules~- filter: `a = 1` Why          | 2 | table's name
        latin.md              | # Title~~café                                  | 3 | UTF-8
        manifest.json         | {~'nodes                                       | 2 | not valid JSON
        manifest.json         | []                                             | 1 | not a dbt manifest
        """)
    void aBrokenFileCostsOnlyItselfAndOneWarning(String name, String text, int line, String cause) {
        write(folder, name, text.replace('~', '\n').getBytes(ISO_8859_1));
        try (ContextServer server = new ContextServer(folder)) {
            server.context.refresh();
            write(folder, "queries/later.sql", "SELECT 1");
            server.context.refresh();
            assertThat(server.warnings)
                    .singleElement()
                    .asString()
                    .startsWith(folder.resolve(name) + ":" + line + ": ")
                    .contains(cause);
            assertThat(server.toolNames()).doesNotHaveDuplicates().endsWith("get_context", "later", "revenue_by_city");
            assertThat(server.topic("takings").lines("sections")).hasSize(1);
        }
    }

    @Test
    void aLinkOutOfTheFolderAndAnOversizeFileAreSkipped(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(
                folder.resolve("link.md"), Files.writeString(elsewhere.resolve("private.txt"), "hunter2"));
        write(folder, "big.md", new byte[17 << 20]);
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.topic("hunter2 takings").text())
                    .contains("Revenue")
                    .doesNotContain("hunter2");
            assertThat(server.warnings)
                    .satisfiesExactly(
                            big -> assertThat(big).contains("over 16 MiB"),
                            link -> assertThat(link).contains("outside the folder"));
        }
    }

    @Test
    void aFolderThatIsMissingIsToldOnceAndReadWhenItAppears() {
        Path later = folder.resolve("later");
        try (ContextServer server = new ContextServer(later)) {
            server.context.refresh();
            server.context.refresh();
            assertThat(server.warnings).singleElement().asString().contains("not a readable folder");
            ContextServer.writeExample(later);
            server.context.refresh();
            assertThat(server.toolNames()).contains("revenue_by_city");
        }
    }

    @Test
    void editsApplyAndOnlyAChangedDefinitionIsNews() throws IOException {
        write(folder, "queries/answer.sql", "SELECT 1 AS n");
        try (ContextServer server = new ContextServer(folder)) {
            ChangingTools changing = server.now().changing().orElseThrow();
            long first = changing.version();
            write(folder, "queries/answer.sql", "SELECT 2 AS n");
            write(folder, "README.md", "Money is in pounds.");
            Files.delete(folder.resolve("metrics.md"));
            server.context.refresh();
            assertThat(server.data("answer", Map.of())).isEqualTo("n 2");
            assertThat(server.now().instructions()).endsWith("pounds.");
            assertThat(server.tools.notes("SELECT count() FROM team.rides")).isEmpty();
            assertThat(changing.version()).isEqualTo(first);
            Files.delete(folder.resolve("queries/answer.sql"));
            server.context.refresh();
            assertThat(changing.version()).isGreaterThan(first);
            assertThat(server.toolNames()).doesNotContain("answer");
        }
    }
}
