package io.clickhousex.advice.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that is read into the model and written back gives the rows that it gave. */
class SqlWriterTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final ToolCaller TOOLS = new ToolCaller(Login.ADMIN);

    @BeforeAll
    static void createTables() {
        List.of(
                        "CREATE DATABASE `re.written`",
                        "CREATE TABLE `re.written`.a (id UInt8, `the name` Nullable(String), t Tuple(x UInt8), n Nested(v UInt8), twice UInt16 ALIAS id * 2) ENGINE = MergeTree ORDER BY id",
                        "INSERT INTO `re.written`.a VALUES (1, 'it''s', tuple(4), [1, 2]), (2, NULL, tuple(5), []), (3, '%s', tuple(6), [3])",
                        "CREATE VIEW `re.written`.b AS SELECT toUInt8(number) AS id, number * 1.0 AS f FROM numbers(3)",
                        "CREATE VIEW `re.written`.above AS SELECT id FROM `re.written`.a WHERE id > {least:UInt8}")
                .forEach(SERVER::execute);
    }

    @AfterAll
    static void dropTables() {
        TOOLS.close();
        SERVER.execute("DROP DATABASE `re.written`");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1., -2, 3e30, 'a''b', (1, NULL), tuple(1), [1.5, 2], true, toDate('2026-01-02'), 1.5::Decimal(5, 2), map('k', 1)",
                "SELECT `the name`, t.x, twice, arrayMap((v, w) -> v + w + id, n.v, n.v) FROM a WHERE `the name` != '%s' OR id IN (2, 9)",
                "SELECT id, n.v, e FROM a LEFT ARRAY JOIN n ARRAY JOIN [7, 8] AS e",
                "SELECT id, f FROM a FULL JOIN b USING (id)",
                "SELECT a.id, b.f FROM a, b, numbers(2) AS n WHERE a.id = b.id",
                "SELECT a.id FROM a LEFT ANTI JOIN b ON a.id = b.id",
                "SELECT a.id, b.id FROM (SELECT 1 AS k, id FROM a) AS a ASOF LEFT JOIN (SELECT 1 AS k, id FROM b) AS b USING (k, id)",
                "WITH c AS (SELECT id FROM a UNION ALL SELECT id FROM b) SELECT DISTINCT id FROM c WHERE id IN c EXCEPT SELECT 1",
                "SELECT id, (SELECT max(f) FROM b) FROM a WHERE id > (SELECT min(id) FROM a) AND EXISTS (SELECT 1 FROM b) AND id IN (SELECT id FROM b)",
                "SELECT id % 2 AS odd, grouping(odd), quantileExact(0.9)(id), count(DISTINCT id) FROM a GROUP BY ROLLUP(odd) HAVING count() > 1",
                "SELECT id, twice, count() FROM a GROUP BY GROUPING SETS ((id), (twice), ())",
                "SELECT 5 AS five, count() FROM a GROUP BY five ORDER BY five",
                "SELECT id, sum(id) OVER (ORDER BY id DESC ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING) AS s FROM a QUALIFY s > 3",
                "SELECT `the name` FROM a ORDER BY `the name` DESC NULLS FIRST LIMIT 1 OFFSET 1 BY id > 0 LIMIT 1",
                "SELECT id FROM above(least = 1 + 1)",
                "SELECT x FROM view(SELECT x FROM values('x UInt8', 1, 2))"
            })
    void theWrittenQueryGivesTheSameRows(String sql) {
        try (GatewayCall call = TOOLS.gateways()
                .of(Optional.empty())
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.of("re.written"))) {
            ReadStatement select = Guard.select(sql, Map.of(), new Catalog(call));
            QueryTree tree = new CheckedQuery(call, select, Optional.empty()).tree();
            String written = new SqlWriter(tree).query(tree.root());
            assertThat(call.rows(Guard.internal(written, Map.of())))
                    .as(written)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(call.rows(select));
        }
    }
}
