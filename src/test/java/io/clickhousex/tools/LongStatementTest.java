package io.clickhousex.tools;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class LongStatementTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final Map<String, String> WRITING = Map.of("allow_write", "true");
    private static final ToolCaller TOOLS = new ToolCaller(SERVER.dsn(), WRITING);
    private static final String LIMIT = "max_query_size of 262144 bytes";

    @BeforeAll
    static void create() {
        SERVER.execute("CREATE TABLE long_statements (s String) ENGINE = Null");
    }

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    /** The quote that is left open at the end would be the error, had the text been read that far. */
    @Test
    void textPastTheLimitIsNotEvenRead() {
        String select = "SELECT 1 IN (" + "1,".repeat(400_000) + "'";
        assertThat(TOOLS.error("run_query", Map.of("sql", select))).contains(LIMIT);
        assertThat(TOOLS.error("analyze_query", Map.of("sql", select))).contains(LIMIT);
        assertThat(TOOLS.error("run_command", Map.of("sql", "INSERT INTO long_statements " + select)))
                .contains(LIMIT);
    }

    @Test
    void aBoundLiteralCountsTowardsTheLimit() {
        assertThat(TOOLS.error(
                        "run_command",
                        Map.of(
                                "sql",
                                "INSERT INTO long_statements SELECT 1 IN %(ids)s",
                                "parameters",
                                Map.of("ids", Collections.nCopies(100_000, 1)))))
                .contains(LIMIT);
    }

    @Test
    void dataAndClosingCommentsDoNotCount() {
        String text = "x".repeat(300_000);
        for (String data : new String[] {"VALUES ('" + text + "')", "VALUES (%(s)s)", "FORMAT TSV\n" + text}) {
            assertThat(TOOLS.call(
                                    "run_command",
                                    Map.of(
                                            "sql",
                                            "INSERT INTO long_statements " + data,
                                            "parameters",
                                            Map.of("s", text)))
                            .field("query_id"))
                    .isNotEmpty();
        }
        assertThat(TOOLS.call("run_query", Map.of("sql", "SELECT 1 /* " + text + " */;"))
                        .field("row_count"))
                .isEqualTo("1");
    }

    @Test
    void aLoginWithAHigherLimitKeepsIt() {

        try (ToolCaller roomy = new ToolCaller(withOption(SERVER.dsn(), "max_query_size", "400000"), WRITING)) {
            String insert = "INSERT INTO long_statements SELECT '" + "x".repeat(300_000) + "'";
            assertThat(roomy.call("run_command", Map.of("sql", insert)).field("written_rows"))
                    .isEqualTo("1");
        }
    }

    /** Older servers take a million fields. */
    @Test
    @NewerServer
    void tooManyParametersNameTheLimitAndAMendThatWorks() {
        for (int count : new int[] {995, 5_000}) {
            String sql = IntStream.range(0, count)
                    .mapToObj(i -> "{p" + i + ":UInt16}")
                    .collect(joining(",", "SELECT length([", "])"));
            Map<String, Integer> values = IntStream.range(0, count).boxed().collect(toMap(i -> "p" + i, i -> i));
            for (String tool : new String[] {"run_query", "run_command"}) {
                assertThat(TOOLS.error(tool, Map.of("sql", sql, "parameters", values)))
                        .contains("http_max_fields", "one Array parameter");
            }
        }
        assertThat(TOOLS.call(
                                "run_query",
                                Map.of(
                                        "sql",
                                        "SELECT length({p:Array(UInt16)}) AS n",
                                        "parameters",
                                        Map.of("p", Collections.nCopies(5_000, 1))))
                        .field("data"))
                .isEqualTo("n\r\n5000\r\n");
    }
}
