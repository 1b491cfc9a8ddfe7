package io.clickhousex.advice.check;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ValueNotesTest {
    private static final String TRAFFIC =
            "SELECT site_id, users, load FROM dw.daily_traffic ORDER BY day, site_id LIMIT 2";
    private static final String ROWS = "site_id,users,load\r\n1,<state>,<state>\r\n2,<state>,<state>\r\n";
    private static final ToolCaller TOOLS =
            new ToolCaller(withOption(Warehouse.load().dsn(), "session_timezone", "UTC"));

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    @Test
    void statesBecomePlaceholdersAndTheMendRuns() {
        String mend = "uniqMerge(users), quantilesMerge(0.5, 0.95)(load)";

        assertThat(TOOLS.query(TRAFFIC).path("data").asText()).isEqualTo(ROWS);
        assertThat(TOOLS.notes(TRAFFIC)).singleElement().asString().contains(mend);
        assertThat(TOOLS.notes("SELECT " + mend + " FROM dw.daily_traffic")).isEmpty();
        assertThat(TOOLS.query("SELECT * FROM dw.daily_traffic LIMIT 10").toString())
                .hasSizeLessThan(1_500);
    }

    @Test
    void statesBecomePlaceholdersInASnapshot() {
        JsonNode result = TOOLS.result("run_query", Map.of("sql", TRAFFIC, "snapshot", true));

        assertThat(Path.of(result.path("snapshot_path").asText())).hasContent(ROWS);
        assertThat(result.path("notes").toString()).contains("uniqMerge(users)");
    }

    @Test
    void longNestedVersionedAndTotalStatesBecomePlaceholders() {
        JsonNode result = TOOLS.query("""
                SELECT NULL AS nothing, groupArrayState(number) AS long, [uniqState(number)] AS nested,
                       sumMapState([1], [1]) AS `a map`, sumSimpleState(1) AS simple
                FROM numbers(100000) GROUP BY number >= 0 WITH TOTALS""");

        assertThat(result.path("data").asText()).endsWith("\r\n\\N,<state>,<state>,<state>,100000\r\n");
        assertThat(result.path("totals").asText()).isEqualTo("\\N,<state>,<state>,<state>,100000");
        assertThat(result.path("notes").toString())
                .contains("groupArrayMerge(long), uniqMerge of the states in nested, sumMapMerge(`a map`),");
    }

    @Test
    void zonesOtherThanUtcAreNamed() {
        assertThat(
                        TOOLS.notes(
                                "SELECT created_at, [toDateTime64(0, 3, 'Asia/' || 'Tokyo')] AS a FROM dw.orders FINAL LIMIT 1"))
                .containsExactly("Times are in America/New_York (created_at), Asia/Tokyo (a);"
                        + " toTimeZone(…, 'UTC') converts them.");
        assertThat(TOOLS.notes("""
                        SELECT now(), now64(3), now('Etc/UTC'), toDate(now('Asia/Tokyo')), ts FROM dw.events LIMIT 1""")).isEmpty();
        assertThat(TOOLS.notes("SELECT created_at FROM dw.orders FINAL WHERE 0"))
                .isEmpty();
    }

    @Test
    void aZoneThatTheQueryNamesNeedsNoNote() {
        assertThat(TOOLS.notes("SELECT toTimeZone(created_at, 'Asia/Tokyo') FROM dw.orders FINAL LIMIT 1"))
                .isEmpty();
    }

    @Test
    void aTypeWithoutAZoneIsNotedWithTheSessionsZone() {
        try (ToolCaller tools =
                new ToolCaller(withOption(Warehouse.load().dsn(), "session_timezone", "Europe/Berlin"))) {
            assertThat(tools.notes("SELECT now() AS a, now64(3) AS b, now('UTC') AS c"))
                    .singleElement()
                    .asString()
                    .contains("Europe/Berlin (a, b);");
            assertThat(tools.notes(
                            "SELECT CAST(1 AS Enum('DateTime' = 1)), CAST(tuple(1) AS Tuple(DateTime UInt8)) AS t"))
                    .containsExactly("Tuple fields are in this order: t (DateTime).");
        }
    }

    @Test
    void theFieldsOfANamedTupleAreGivenInOrder() {
        try (ToolCaller tools = new ToolCaller(TestClickHouse.shared().dsn())) {
            String price = "SELECT CAST((119, 100) AS Tuple(gross UInt8, net UInt8)) AS price";
            assertThat(tools.query(price).path("data").asText()).isEqualTo("price\r\n\"(119,100)\"\r\n");
            assertThat(tools.notes(price)).containsExactly("Tuple fields are in this order: price (gross, net).");
            assertThat(tools.notes("""
          SELECT CAST([('a', (1, 2))] AS Array(Tuple(sku String, `w h` Tuple(w Int8, h Nullable(Int8))))) AS items,
                 CAST(map('k', (1, tuple(2))) AS Map(String, Tuple(Int8, Tuple(n Int8)))) AS m"""))
                    .containsExactly("Tuple fields are in this order: items [(sku, `w h` (w, h))], m {_: (_, (n))}.");
            assertThat(tools.notes(price + " WHERE 0")).isEmpty();
            assertThat(tools.notes("SELECT (1, [(2, 'a')]), CAST(tuple(1) AS Tuple(Enum('a b' = 1)))"))
                    .isEmpty();
        }
    }
}
