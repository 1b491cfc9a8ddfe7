package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.sql.rules.ReadKind;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the guard must let through. Each statement also runs, so none is admitted only because it is nonsense. */
class AdmittedReadsTest {
    static Stream<String> reads() {
        return """
                SELECT 'a;b'
                /* note */ SELECT 1
                (SELECT 1)
                ((SELECT 1)) UNION ALL (SELECT 2)
                SELECT 1;
                SELECT 1 ; ; -- done
                SELECT 1 FORMAT JSON
                DESCRIBE system.one
                DESC TABLE numbers(1)
                DESCRIBE (SELECT 1, abs(2))
                EXISTS TABLE system.one
                EXPLAIN SELECT 1
                EXPLAIN PLAN indexes = 1, json = 1 SELECT 1
                EXPLAIN QUERY TREE (SELECT 1)
                SELECT * FROM ((SELECT 1, 2) UNION ALL SELECT 1, abs(2))
                SELECT * FROM (WITH 1 AS a, abs(2) AS b SELECT a, abs(b))
                FROM numbers(2) SELECT number, abs(number)
                WITH a AS (SELECT 1 AS x), b AS (SELECT 2) SELECT x, abs(x) FROM a, b
                SELECT 'DROP TABLE t; SETTINGS a=1', 1 AS `url(x)` /* FROM url('') /* nested */ file('x') */ # INTO OUTFILE
                SELECT $$ ' url('') ; $$, $a$ $$ $a$, ‘file('x');’ AS “settings a=1”, x'41', 1 AS $a, 2 AS $b
                SELECT EXTRACT(DAY FROM toDate('2026-01-02')), trim(BOTH 'a' FROM lower('Ab')), substring('abc' FROM abs(2) FOR 1)
                SELECT a FROM numbers(2) ARRAY JOIN range(2) AS a, range(2) AS b
                SELECT a FROM numbers(2) AS n LEFT ARRAY JOIN range(2) AS a
                SELECT v FROM numbers(2) ARRAY JOIN [1] AS k, range(1) AS v
                SELECT v FROM numbers(2) AS n LEFT ARRAY JOIN [[1], [2]][1] AS k, [3] AS m, arrayMap(x -> x, [1]) AS v
                SELECT v FROM numbers(2) ARRAY JOIN +[1] AS k, range(1) AS v
                SELECT number AS step FROM numbers(2) ORDER BY step WITH FILL FROM toUInt64(0) TO toUInt64(3), abs(step)
                SELECT 1 FROM numbers(1) a JOIN numbers(1) b ON a.number IS NOT DISTINCT FROM abs(b.number)
                SELECT 1 IN tuple(1, 2), 1 IN range(3), 'a/b.csv' IN ('a/b.csv'), position('a' IN lower('A'))
                SELECT file FROM (SELECT 'a' AS file)
                SELECT url, lower(file), concat(file, url), settings FROM (SELECT 'a' AS file, 'b' AS url, 1 AS settings)
                SELECT arrayMap(file -> file, [1]), arrayMap((file, n) -> file + n, [1], [2]), arraySum(file) FROM (SELECT [1] AS file)
                SELECT settings FROM (SELECT 1 AS settings) WHERE settings = 1 AND settings IN (1) ORDER BY settings DESC
                SELECT settings s, 1 FROM (SELECT 1 AS settings) settings_table
                SELECT CASE WHEN settings THEN settings ELSE settings END FROM (SELECT 1 AS settings)
                SELECT Settings['a'], Settings.keys FROM (SELECT map('a', 1) AS Settings)
                SELECT s.name FROM system.settings s WHERE name = 'readonly'
                SELECT name FROM system.settings ORDER BY name LIMIT 1
                SELECT format FROM (SELECT 1 AS format) ORDER BY format DESC
                SELECT format('{}', 'a') AS format
                SELECT number, abs(number) FROM numbers(3) GROUP BY number, abs(number) LIMIT 1 BY number, abs(number)
                SELECT sum(number) OVER w FROM numbers(3) WINDOW w AS (ORDER BY number), v AS (ORDER BY abs(number))
                SELECT 1, 2 FROM numbers(1) EXCEPT SELECT 1, abs(3)
                SELECT 1, 2 FROM numbers(1) UNION ALL SELECT 1, abs(3)
                SELECT number AS parallel FROM numbers(2) GROUP BY parallel WITH TOTALS
                SELECT count() FROM merge(currentDatabase() = '' ? '' : 'system', '^one$') m, view(SELECT 1) v, VALUES('a Int8', 1) w
                SELECT * FROM viewIfPermitted(SELECT CASE WHEN 1 THEN 1 ELSE abs(2) END AS a ELSE null('a UInt8'))
                SELECT arrayReduce('sum', [1]), arrayReduce('quantiles(0.5, 9e-1)', [1]), arrayReduce('sumMapFiltered([''a''])', [['a']], [[1]])
                SELECT * FROM values('default Int8, alias String, is_default Bool', (1, 'a DEFAULT', true))
                SELECT * FROM values((toDate('2026-01-02'), 'a'), (today(), 'b')) a, values(-1, 2) b, values('it''s', 'b') c
                SELECT * FROM generateRandom('a Array(Nullable(Int8))', 1) LIMIT 1
                DESCRIBE format(JSONEachRow, '{"a": "b DEFAULT c"}')
                SELECT 1, 2 UNION ALL FROM numbers(1) SELECT (SELECT 1), abs(2)
                SELECT * APPLY toString FROM numbers(1)
                SELECT hasColumnInTable('system', 'one', 'dummy')
                SELECT 'a' LIKE '%x%', 7 % 2, 7 %(2), (1, (2, 3)).2.1, .5, 1e-3, 0x1F, 1_000, 3 − 1
                SHOW SETTINGS LIKE 'readonly'
                SHOW CHANGED SETTINGS ILIKE '%'
                SHOW SETTINGS PROFILES
                SHOW CREATE DATABASE default
                SHOW TABLES FROM system LIKE 'one'
                SHOW TABLES FROM system WHERE name NOT LIKE 'it''s'
                SHOW COLUMNS FROM one FROM system
                \uFEFFSELECT\u00A01
                """.lines();
    }

    @ParameterizedTest
    @MethodSource("reads")
    void anAdmittedReadRuns(String sql) {
        assertThat(StatementSender.read(sql, Map.of())).isNotEmpty();
    }

    @NewerServer
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 IS DISTINCT FROM abs(2)",
                "SELECT * FROM (VALUES (1), (abs(2)))",
                "SELECT * FROM (VALUES (lower('A'), 1), ('b', 2))",
                "DESCRIBE SELECT (1)",
                "SELECT overlay('abc' PLACING 'x' FROM abs(2))"
            })
    void anAdmittedReadRunsOnNewerServers(String sql) {
        assertThat(StatementSender.read(sql, Map.of())).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT 1 FORMAT JSON;                | SELECT 1                | true
            SELECT * FROM t format `csv` -- note | SELECT * FROM t         | true
            SELECT 1 AS format FORMAT Whatever   | SELECT 1 AS format      | true
            SELECT 1 ORDER BY ALL FORMAT CSV     | SELECT 1 ORDER BY ALL   | true
            SHOW TABLES FORMAT Pretty            | SHOW TABLES             | true
            SELECT format json                   | SELECT format json      | false
            SELECT 1, format json                | SELECT 1, format json   | false
            SELECT * FROM format f               | SELECT * FROM format f  | false
            SELECT t.format json                 | SELECT t.format json    | false
            SELECT 1 WHERE format IN json        | SELECT 1 WHERE format IN json | false
            SELECT 1; -- FORMAT CSV              | SELECT 1                | false
            """)
    void dropsOnlyARealFormatClause(String sql, String text, boolean dropped) {
        ReadStatement statement = Guard.read(sql, Map.of(), GuardContext.NONE);
        assertThat(statement.text()).isEqualTo(text);
        assertThat(statement.formatDropped()).isEqualTo(dropped);
    }

    @ParameterizedTest
    @CsvSource({
        "(select 1), SELECT",
        "show tables, SHOW",
        "desc t, DESCRIBE",
        "exists t, EXISTS",
        "explain select 1, EXPLAIN"
    })
    void recognisesTheKindOfRead(String sql, ReadKind kind) {
        assertThat(Guard.read(sql, Map.of(), GuardContext.NONE).kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"ANALYZE", "WHAT_IF"})
    void explainsASelect(ExplainKind how) {
        TestClickHouse.shared()
                .execute("CREATE OR REPLACE TABLE guard_plan ENGINE = MergeTree ORDER BY a AS SELECT 1 AS a");
        for (String sql : List.of(
                "-- note\nSELECT a FROM guard_plan WHERE a = {n:UInt8} FORMAT CSV;",
                "(SELECT a FROM guard_plan WHERE a = {n:UInt8})",
                "FROM guard_plan SELECT a WHERE a = {n:UInt8}")) {
            assertThat(StatementSender.run(
                            Guard.select(sql, Map.of("n", 1), GuardContext.NONE).explain(how)))
                    .isNotEmpty();
        }
    }

    @NewerServer
    @ParameterizedTest
    @EnumSource(names = {"ANALYZE", "WHAT_IF"})
    void explainsASelectOnNewerServers(ExplainKind how) {
        explainsASelect(how);
    }

    /** The engine runs these only for a login with {@code readonly=2}. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM (EXPLAIN indexes = 1, header = 1 SELECT 1, abs(2))",
                "SELECT * FROM format(CSV, 'a,b')"
            })
    void anAdmittedReadRunsUnderReadonlyTwo(String sql) {
        assertThat(TestClickHouse.shared().query(Guard.internal(sql, Map.of()).text(), Map.of("readonly", "2")))
                .isNotEmpty();
    }

    @Test
    void asksTheCatalogueOnlyAboutUnknownCallsWhereATableStands() {
        List<String> asked = new ArrayList<>();
        Guard.read(
                "SELECT f(1) FROM numbers(1), `my db`.input(a = g(1)), v(a = 1) JOIN v(a = 2) ON h(1)",
                Map.of(),
                (database, name) -> asked.add(database.orElse("") + "|" + name));
        assertThat(asked).containsExactly("my db|input", "|v");
    }

    @Test
    void definesAndReadsAParameterisedView() {
        StatementSender.run(Guard.write("CREATE OR REPLACE VIEW guard_view AS SELECT {n:UInt8} + 1 AS n", Map.of()));
        ReadStatement read =
                Guard.read("SELECT * FROM guard_view(n = 2)", Map.of(), (database, name) -> name.equals("guard_view"));
        assertThat(StatementSender.run(read)).isEqualTo("3");
        TestClickHouse.shared().execute("DROP VIEW guard_view");
    }
}
