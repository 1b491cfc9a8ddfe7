package io.clickhousex.catalog.describe;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ManyTablesTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();

    /** Half of them are one family, and the other half fold into nothing. */
    @BeforeAll
    static void create() {
        SERVER.execute("CREATE DATABASE many ENGINE = Memory");
        IntStream.range(0, 2_000).parallel().forEach(i -> {
            String name = i < 1_000 ? "daily_" + i : "t" + i + "x0";
            SERVER.execute(
                    "CREATE TABLE many.%s (id UInt8, amount UInt8 COMMENT 'Revenue') ENGINE = Null".formatted(name));
        });
    }

    @AfterAll
    static void drop() {
        SERVER.execute("DROP DATABASE many SYNC");
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"READONLY_1", "CONSTRAINED", "CONSTRAINED_BREAK"})
    void repliesStayShortAndCountWhatTheyLeaveOut(Login login) {
        try (ToolCaller caller = new ToolCaller(login)) {
            Result tables = caller.call("describe_schema", Map.of("database", "many"));
            Result matches = caller.call("describe_schema", Map.of("database", "many", "search", "revenue"));

            assertThat(tables.lines("databases")).containsExactly("many 2000 tables");
            assertThat(tables.lines("tables")).contains("many.daily_{0..999} 1000 tables Null 0 rows");
            assertThat(tables.text())
                    .hasSizeLessThan(5_000)
                    .contains("Not listed: " + (1_001 - tables.lines("tables").size()) + " more tables");
            assertThat(matches.text())
                    .hasSizeLessThan(1_200)
                    .contains("Not listed: " + (1_001 - matches.lines("matches").size()) + " more");
            assertThat(caller.call("describe_schema", Map.of()).text())
                    .hasSizeLessThan(5_000)
                    .contains("Not listed");
            assertThat(caller.call("describe_schema", Map.of("table", "daily_7"))
                            .field("table"))
                    .isEqualTo("many.daily_7 Null 0 rows");
            assertThat(caller.call("server_status", Map.of()).text()).hasSizeLessThan(5_000);
        }
    }
}
