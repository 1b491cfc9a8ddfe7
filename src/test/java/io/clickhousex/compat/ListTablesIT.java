package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ListTablesIT {
    private static final List<String> MANY =
            IntStream.range(100, 160).mapToObj(n -> "t" + n).toList();
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static OfficialJar jar;

    @BeforeAll
    static void start() {
        List.of("paged", "listed", "wordy").forEach(name -> SERVER.execute("CREATE DATABASE " + name));
        MANY.forEach(name -> SERVER.execute("CREATE TABLE paged." + name + " (a UInt8, b UInt8) ENGINE = Null"));
        SERVER.execute("""
                CREATE TABLE listed.`it's é` (z UInt64 COMMENT 'The key', a String DEFAULT 'x')
                ENGINE = MergeTree ORDER BY (z, a) PRIMARY KEY z COMMENT 'Facts'""");
        SERVER.execute("INSERT INTO listed.`it's é` (z) VALUES (1), (2)");
        SERVER.execute("CREATE TABLE listed.sink (z UInt64) ENGINE = Null");
        SERVER.execute("CREATE MATERIALIZED VIEW listed.view TO listed.sink AS SELECT z FROM listed.`it's é`");
        for (String name : List.of("a", "b", "c")) {
            SERVER.execute(
                    "CREATE TABLE wordy.%s (n UInt8 COMMENT '%s') ENGINE = Null".formatted(name, "x".repeat(200_000)));
        }
        jar = OfficialJar.start(OfficialJar.launch());
    }

    @AfterAll
    static void stop() {
        jar.close();
        List.of("paged", "listed", "wordy").forEach(name -> SERVER.execute("DROP DATABASE " + name));
    }

    @Test
    void aTableAndItsColumnsHaveEveryField() {
        JsonNode page = jar.tables(Map.of("database", "listed"));
        JsonNode table = page.path("tables").path(0);

        assertThat(page.fieldNames()).toIterable().containsExactly("tables", "next_page_token", "total_tables");
        assertThat(page.path("next_page_token").isNull()).isTrue();
        assertThat(page.path("total_tables").intValue()).isEqualTo(3);
        assertThat(table).hasSize(17);
        assertThat(table.properties()).containsAll(Json.tree("""
                {"database": "listed", "name": "it's é", "engine": "MergeTree", "comment": "Facts",
                 "sorting_key": "z, a", "primary_key": "z", "total_rows": 2, "parts": 1, "active_parts": 1,
                 "dependencies_database": ["listed"], "dependencies_table": ["view"],
                 "columns": [
                   {"database": "listed", "table": "it's é", "name": "z", "column_type": "UInt64",
                    "default_kind": "", "default_expression": "", "comment": "The key"},
                   {"database": "listed", "table": "it's é", "name": "a", "column_type": "String",
                    "default_kind": "DEFAULT", "default_expression": "'x'", "comment": ""}]}""").properties());
        assertThat(table.path("engine_full").textValue()).startsWith("MergeTree PRIMARY KEY z");
        assertThat(table.path("create_table_query").textValue()).startsWith("CREATE TABLE listed.");
        assertThat(List.of("total_bytes", "total_bytes_uncompressed", "total_marks"))
                .allMatch(size -> table.path(size).intValue() > 0);
        assertThat(page.path("tables").path(1).path("parts").isNull()).isTrue();
    }

    @Test
    void columnsCanBeLeftOut() {
        assertThat(jar.tables(Map.of("database", "listed", "include_detailed_columns", false))
                        .path("tables"))
                .extracting(table -> table.path("columns").toString())
                .containsExactly("[]", "[]", "[]");
    }

    @Test
    void aPageHoldsFiftyTablesByDefault() {
        assertThat(pages(jar, Map.of("database", "paged"))).containsExactly(MANY.subList(0, 50), MANY.subList(50, 60));
        assertThat(pages(jar, Map.of("database", "paged", "page_size", 30)))
                .containsExactly(MANY.subList(0, 30), MANY.subList(30, 60));
        assertThat(pages(jar, Map.of("database", "listed", "page_size", "1")))
                .containsExactly(List.of("it's é"), List.of("sink"), List.of("view"));
        assertThat(jar.error("list_tables", Map.of("database", "paged", "page_size", 0)))
                .contains("above 0");
    }

    @Test
    void patternsChooseTheTables() {
        Map<String, ?> some = Map.of("database", "paged", "like", "t1_0", "not_like", "t12%", "page_size", 3);

        assertThat(jar.tables(some).path("total_tables").intValue()).isEqualTo(5);
        assertThat(pages(jar, some)).containsExactly(List.of("t100", "t110", "t130"), List.of("t140", "t150"));
        assertThat(pages(jar, Map.of("database", "listed", "like", "%'%"))).containsExactly(List.of("it's é"));
        assertThat(jar.text("list_tables", Map.of("database", "absent")))
                .isEqualTo("{\"tables\":[],\"next_page_token\":null,\"total_tables\":0}");
    }

    @Test
    void aPageThatWouldNotFitEndsEarly() {
        assertThat(pages(jar, Map.of("database", "wordy"))).containsExactly(List.of("a", "b"), List.of("c"));
    }

    @Test
    void aPageTokenIsValidForOneListingAndOneHour() {
        PageToken tokens = new PageToken(List.of("paged", "%", ""));
        String recent = tokens.write("t158", Instant.now().minus(Duration.ofMinutes(55)));
        String old = tokens.write("t158", Instant.now().minus(Duration.ofMinutes(61)));

        assertThat(pages(jar, Map.of("database", "paged", "page_token", recent)))
                .containsExactly(List.of("t159"));
        assertThat(jar.error("list_tables", Map.of("database", "paged", "page_token", old)))
                .contains("over an hour old");
        assertThat(jar.error("list_tables", Map.of("database", "listed", "page_token", recent)))
                .contains("another database");
        for (String damaged : List.of("?", "abcd", recent.substring(0, recent.length() - 2))) {
            assertThat(jar.error("list_tables", Map.of("database", "paged", "page_token", damaged)))
                    .contains("damaged");
        }
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"CONSTRAINED", "QUERY_CACHE", "LIMIT_20"})
    void aRestrictedLoginGetsEveryTable(Login login) {
        try (OfficialJar restricted = OfficialJar.start(OfficialJar.bare().env(OfficialJar.variables(login)))) {
            assertThat(pages(restricted, Map.of("database", "paged")).stream().flatMap(List::stream))
                    .isEqualTo(MANY);
            assertThat(restricted.tables(Map.of("database", "paged")).path("tables"))
                    .allMatch(table -> table.path("columns").size() == 2);
        }
    }

    private static List<List<String>> pages(OfficialJar server, Map<String, ?> first) {
        Map<String, Object> arguments = new HashMap<>(first);
        List<List<String>> pages = new ArrayList<>();
        while (pages.size() < 10) {
            JsonNode page = server.tables(arguments);
            pages.add(page.path("tables")
                    .valueStream()
                    .map(table -> table.path("name").textValue())
                    .toList());
            if (page.path("next_page_token").isNull()) {
                break;
            }
            arguments.put("page_token", page.path("next_page_token").textValue());
        }
        return pages;
    }
}
