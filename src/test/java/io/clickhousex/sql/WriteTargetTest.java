package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTargetTest {
    /** The engine's parser is the witness that the clause stands where it may. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE d.t^",
                "truncate table if exists `my db`.`a.b`^ SYNC",
                "TRUNCATE DATABASE d^",
                "TRUNCATE ALL TABLES FROM d^",
                "DELETE FROM d.t^ WHERE note = 'ON CLUSTER'",
                "UPDATE t^ SET n = 1 WHERE 1",
                "OPTIMIZE TABLE t^ FINAL",
                "ALTER TABLE d.t^ ADD COLUMN n UInt8",
                "ALTER TABLE t^ MODIFY SETTING index_granularity = 1",
                "ALTER TABLE tables^ DROP PARTITION 1",
                "DROP TABLE IF EXISTS a, d.b^ SYNC",
                "DROP VIEW v^",
                "DROP DICTIONARY d.x^",
                "DROP DATABASE IF EXISTS d^",
                "DROP FUNCTION f^",
                "DETACH TABLE t^ PERMANENTLY",
                "ATTACH TABLE t^",
                "DROP INDEX i ON d.t^",
                "CREATE DATABASE IF NOT EXISTS d^",
                "RENAME TABLE a TO b, c TO d^",
                "RENAME DATABASE a TO b^",
                "EXCHANGE TABLES a AND b^",
                "DROP TABLE empty^",
                "GRANT^ SELECT ON d.* TO ann",
                "KILL MUTATION^ WHERE table = 't'"
            })
    void theClauseStandsWhereClickHouseTakesIt(String marked) {
        String form = form(marked.replace("^", ""));

        assertThat(form).isEqualTo(marked.replace("^", " ON CLUSTER c"));
        assertThat(TestClickHouse.shared()
                        .query("SELECT formatQuerySingleLine({sql:String})", Map.of("param_sql", form)))
                .contains("ON CLUSTER c");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CREATE TABLE d.t (n UInt8) ENGINE = MySQL('h', 'd', 't', 'u', 'secret') | CREATE TABLE d.t ON CLUSTER c …",
                "CREATE OR REPLACE VIEW v AS SELECT 1 | CREATE OR REPLACE VIEW v ON CLUSTER c …",
                "CREATE MATERIALIZED VIEW IF NOT EXISTS m TO t AS SELECT 1 | CREATE MATERIALIZED VIEW IF NOT EXISTS m ON CLUSTER c …",
                "CREATE USER ann IDENTIFIED BY 'secret' | CREATE … ON CLUSTER c"
            })
    void aDefinitionIsNotRepeated(String sql, String expected) {
        assertThat(form(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE t on cluster c",
                "CREATE TEMPORARY TABLE t (n UInt8)",
                "SELECT 1",
                "SET max_threads = 1",
                "INSERT INTO FUNCTION null('n UInt8') VALUES (1)"
            })
    void someStatementsLeaveNothingToSay(String sql) {
        assertThat(new WriteTarget(Guard.write(sql, Map.of())).kind()).isEqualTo(WriteTarget.Kind.OTHER);
    }

    private static String form(String sql) {
        return new WriteTarget(Guard.write(sql, Map.of())).onCluster("c", Optional.empty());
    }
}
