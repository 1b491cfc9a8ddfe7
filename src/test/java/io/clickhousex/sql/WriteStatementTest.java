package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteStatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            drop table t                                       | DROP TABLE
            ALTER TABLE t ADD COLUMN a Int8, DROP PARTITION 1  | DROP PARTITION
            ALTER TABLE t (DROP PART 'p')                      | DROP PART
            ALTER TABLE t DROP /**/ COLUMN a                   | DROP COLUMN
            TRUNCATE t                                         | TRUNCATE
            DELETE FROM t WHERE 1                              | DELETE
            ALTER TABLE t DELETE WHERE 1                       | DELETE
            UPDATE t SET a = 1 WHERE 1                         | UPDATE
            ALTER TABLE t ON CLUSTER c UPDATE a = 1 WHERE 1    | UPDATE
            REPLACE TABLE t AS u                               | REPLACE TABLE
            CREATE OR REPLACE VIEW v AS SELECT 1               | CREATE OR REPLACE
            ALTER TABLE t REPLACE PARTITION 1 FROM u           | REPLACE PARTITION
            ALTER TABLE t CLEAR COLUMN a                       | CLEAR COLUMN
            ALTER TABLE t CLEAR INDEX i                        | CLEAR INDEX
            ALTER TABLE t CLEAR PROJECTION p                   | CLEAR PROJECTION
            DETACH TABLE t PERMANENTLY                         | DETACH PERMANENTLY
            EXECUTE AS u DROP TABLE t                          | DROP TABLE
            GRANT SELECT ON t TO u PARALLEL WITH TRUNCATE t    | TRUNCATE
            INSERT INTO t SELECT 1 PARALLEL WITH DROP TABLE t  | DROP TABLE
            INSERT INTO t FORMAT CSV PARALLEL WITH DROP VIEW v | PARALLEL WITH
            INSERT INTO t VALUES /**/ PARALLEL WITH DROP VIEW v | PARALLEL WITH
            INSERT INTO t SELECT format csv FROM u PARALLEL WITH DROP VIEW v | DROP VIEW
            CREATE USER OR REPLACE u                           | CREATE OR REPLACE
            CREATE TABLE t AS u PARALLEL WITH DROP TABLE u     | DROP TABLE
            CREATE MATERIALIZED VIEW v REFRESH EVERY 1 DAY TO t AS SELECT 1 | REFRESH without APPEND
            attach materialized view d.v on cluster c refresh after 1 hour settings refresh_retries = 1 to d.t (a Int8) empty as select 1 | REFRESH without APPEND
            CREATE MATERIALIZED VIEW append REFRESH EVERY 1 DAY DEPENDS ON append, d.append, engine TO t AS SELECT 1 | REFRESH without APPEND
            INSERT INTO t SETTINGS engine_file_truncate_on_insert = 1 VALUES (1) | engine_file_truncate_on_insert
            INSERT INTO t SELECT 1 SETTINGS max_threads = 1, `s3_truncate_on_insert` = '1' | s3_truncate_on_insert
            INSERT INTO t SETTINGS azure_truncate_on_insert FORMAT CSV 1 | azure_truncate_on_insert
            INSERT INTO t SETTINGS hdfs_truncate_on_insert = {on:Bool} VALUES (1) | hdfs_truncate_on_insert
            EXPLAIN AST SELECT 1 PARALLEL WITH DROP TABLE t    | DROP TABLE
            EXPLAIN AST ALTER TABLE t DROP COLUMN a            |
            explain ast CREATE OR REPLACE TABLE t AS u         |
            EXPLAIN SYNTAX SELECT update FROM t                |
            CREATE MATERIALIZED VIEW v REFRESH EVERY 1 DAY APPEND TO t AS SELECT 1 |
            CREATE MATERIALIZED VIEW v REFRESH EVERY 1 DAY ENGINE = MergeTree TTL d TO DISK 'a' AS SELECT 1 |
            CREATE MATERIALIZED VIEW refresh TO t AS SELECT 1  |
            INSERT INTO t SETTINGS s3_truncate_on_insert = 0, engine_file_truncate_on_insert = false VALUES (1) |
            INSERT INTO t SELECT a, s3_truncate_on_insert FROM u |
            ALTER TABLE t ADD COLUMN update Int8               |
            DETACH TABLE t                                     |
            CREATE TABLE t (`drop` Int8 COMMENT 'DELETE') -- TRUNCATE |
            CREATE TABLE t (drop Int8, update Int8) ENGINE = MergeTree TTL d DELETE |
            CREATE VIEW v AS SELECT truncate(1.5), replace('a', 'b', 'c'), {drop:Int8} |
            ALTER TABLE t ADD COLUMN a Int8 DEFAULT truncate(b) |
            INSERT INTO t (update) SELECT * REPLACE (1 AS a) FROM u |
            INSERT INTO t FORMAT CSV drop table t              |
            GRANT DROP TABLE, ALTER DELETE ON t TO u           |
            """)
    void namesTheDestructiveOperation(String sql, String operation) {
        assertThat(Guard.write(sql, Map.of("on", true)).destructive()).isEqualTo(Optional.ofNullable(operation));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPTIMIZE TABLE t; -- note                 | OPTIMIZE TABLE t
            DROP TABLE t FORMAT JSON                  | DROP TABLE t
            SELECT 1 FORMAT csv SETTINGS a = 1        | SELECT 1 SETTINGS a = 1
            ALTER TABLE t ADD COLUMN format JSON      | ALTER TABLE t ADD COLUMN format JSON
            DROP TABLE format SYNC                    | DROP TABLE format SYNC
            INSERT INTO t VALUES (1) ;                | INSERT INTO t VALUES (1)
            """)
    void trimsTheEndOfAStatement(String sql, String text) {
        assertThat(Guard.write(sql, Map.of()).text()).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE a; DROP TABLE b",
                "INSERT INTO t VALUES (1); DROP TABLE t",
                "SELECT 1; INSERT INTO t FORMAT CSV 1"
            })
    void takesOneStatement(String sql) {
        assertThatThrownBy(() -> Guard.write(sql, Map.of())).hasMessageContaining("more than one statement");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO guard_rows FORMAT LineAsString",
                "insert into table guard_rows (line) settings max_threads = 1 format LineAsString",
                "INSERT INTO {t:Identifier} SELECT * FROM input('line String') FORMAT LineAsString"
            })
    void leavesInlineDataAsItIs(String head) {
        String data = "it's; \"open\n/* %(a)s {a:Int8} DROP é #\n;";
        TestClickHouse.shared().execute("CREATE OR REPLACE TABLE guard_rows (line String) ENGINE = Memory");
        WriteStatement insert = Guard.write(head + "\n" + data, Map.of("t", "guard_rows"));
        assertThat(insert.text()).isEqualTo(head + "\n" + data);
        StatementSender.run(insert);
        assertThat(StatementSender.lines("SELECT hex(line) FROM guard_rows"))
                .isEqualTo(data.lines().map(StatementSender::hex).toList());
    }

    @ParameterizedTest
    @NewerServer
    @ValueSource(strings = {"", "APPEND"})
    void aRefreshIsDestructiveOnlyWhenItReplacesTheOldRows(String append) {
        TestClickHouse server = TestClickHouse.shared();
        server.execute("CREATE DATABASE IF NOT EXISTS guard_views ENGINE = Atomic");
        server.execute("CREATE OR REPLACE TABLE guard_views.target ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n");
        WriteStatement view = Guard.write(
                "CREATE MATERIALIZED VIEW guard_views.fresh REFRESH AFTER 1 DAY " + append
                        + " TO guard_views.target AS SELECT 2 AS n",
                Map.of());
        StatementSender.run(view);
        server.execute("SYSTEM REFRESH VIEW guard_views.fresh");
        server.execute("SYSTEM WAIT VIEW guard_views.fresh");
        server.execute("DROP VIEW guard_views.fresh");
        assertThat(view.destructive().isPresent())
                .isEqualTo(append.isEmpty())
                .isEqualTo(!StatementSender.lines("SELECT n FROM guard_views.target")
                        .contains("1"));
    }

    @Test
    void bindsInsideValues() {
        TestClickHouse.shared()
                .execute("CREATE OR REPLACE TABLE guard_values (a String, b Map(String, Int8)) ENGINE = Memory");
        StatementSender.run(Guard.write(
                "INSERT INTO guard_values VALUES (%(a)s, {'k':1}), ({a:String}, %(m)s);",
                Map.of("a", "x';", "m", Map.of("k", -2))));
        assertThat(StatementSender.lines("SELECT hex(a), b['k'] FROM guard_values"))
                .containsExactly("78273B\t1", "78273B\t-2");
    }

    @Test
    void aQueryIdBoundIntoKillStaysText() {
        assertThat(StatementSender.run(new KillStatement("' OR 1 OR '\\"))).isEmpty();
    }
}
