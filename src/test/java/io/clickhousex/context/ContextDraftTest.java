package io.clickhousex.context;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OwnLogins
class ContextDraftTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();

    @TempDir
    Path folder;

    @BeforeAll
    static void runAWorkload() {
        SERVER.execute("CREATE DATABASE drafted");
        SERVER.execute(
                "CREATE TABLE drafted.buyers (id UInt32, email String COMMENT 'From `crm`', land String) ENGINE = MergeTree ORDER BY id COMMENT 'People\n# Not a heading' AS SELECT number, concat('p', toString(number), '@example.com'), 'DE' FROM numbers(100)");
        SERVER.execute(
                "CREATE TABLE drafted.sales ENGINE = MergeTree ORDER BY buyer AS SELECT toUInt32(number % 100) AS buyer, if(number % 5 = 0, 'void', 'paid') AS state, number AS amount, toDate('2026-01-01') + number % 9 AS day FROM numbers(500)");
        SERVER.execute("CREATE TABLE drafted.unused (n UInt8) ENGINE = Memory");
        for (int i = 1; i <= 5; i++) {
            SERVER.query(
                    "/* for Ann */ SELECT land, round(quantile(0.5)(amount), 2) AS mid FROM sales AS s JOIN buyers AS b ON b.id = s.buyer WHERE state = 'paid' AND email = 'p7@example.com'"
                            + " AND day BETWEEN '2026-01-0" + i
                            + "' AND {until:Date} AND id NOT IN (4711, 4712) GROUP BY 1 LIMIT 25",
                    Map.of("database", "drafted", "param_until", "2026-02-17"));
        }
        SERVER.query("SELECT count() FROM drafted.sales WHERE state = 'paid' AND amount > 4713");
        SERVER.execute("SYSTEM FLUSH LOGS");
    }

    @AfterAll
    static void drop() {
        SERVER.execute("DROP DATABASE drafted SYNC");
    }

    @Test
    void draftsJoinsRulesAndQueriesWithoutAnyonesData() throws IOException {

        Files.writeString(folder.resolve("README.md"), "Mine.");
        assertThat(draft(Login.ADMIN, "drafted")).anyMatch(line -> line.startsWith("Kept"));
        String tables = Files.readString(folder.resolve("tables.md"));
        String query = Files.readString(folder.resolve("queries/sales_by_land.sql"));
        assertThat(folder.resolve("README.md")).hasContent("Mine.");
        assertThat(tables)
                .contains(
                        "`drafted.sales.buyer = drafted.buyers.id` in 5 runs",
                        "- filter: `state = 'paid'`",
                        "- filter: `email = {value:String}`")
                .doesNotContain("unused", "\n# Not", "amount >");
        assertThat(tables + query).doesNotContain("example.com", "471", "Ann", "_CAST", "2026-0");
        assertThat(TeamContext.examine(ContextServer.config(SERVER.dsn(), folder))
                        .faults())
                .isEmpty();
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.data(
                            "sales_by_land",
                            Map.of(
                                    "state",
                                    "paid",
                                    "email",
                                    "p7@example.com",
                                    "day_from",
                                    "2026-01-01",
                                    "day_to",
                                    "2026-02-01",
                                    "id",
                                    List.of(1))))
                    .as(query)
                    .isEqualTo("land,mid DE,207");
        }
    }

    @Test
    void draftsFromTheSchemaAloneWhereTheLogIsClosed() throws IOException {

        assertThat(draft(Login.SELECT_ON_DRAFTED, "")).anyMatch(line -> line.contains("query log was not read"));
        assertThat(folder.resolve("tables.md"))
                .content()
                .contains("## drafted.unused", "## drafted.sales")
                .doesNotContain("filter:");
        assertThat(folder.resolve("queries")).doesNotExist();
    }

    private List<String> draft(Login login, String database) throws IOException {
        List<String> said = new ArrayList<>();
        TeamContext.draft(
                ContextServer.config(SERVER.dsn(login), folder), Optional.empty(), database, folder, said::add);
        return said;
    }
}
