package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.sql.rules.GuardContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageWarningsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1 WHERE a = '%(s)s'                      | Parameter s was not used
            SELECT 1 WHERE a LIKE '%{s:String}%'            | Parameter s was not used
            SELECT formatDateTime(now(), '%%Y'), %(s)s      | write % for one
            INSERT INTO t VALUES ('%(s)s')                  | Parameter s was not used
            use dw                                          | pass database
            SET max_threads = 1                             | for reads ask the user to put the setting in the profile's DSN
            SET ROLE analyst                                | the connection's role
            SET param_n = 1                                 | pass the parameter
            CREATE TEMPORARY TABLE t (a UInt8)              | Memory table
            CHECK TABLE t                                   | discarded
            """)
    void notesALikelyMistake(String sql, String note) {
        List<String> notes = sql.startsWith("SELECT")
                ? UsageWarnings.inRead(sql, Set.of("s"))
                : UsageWarnings.inWrite(sql, Set.of("s"));
        assertThat(notes).singleElement().asString().contains(note);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT '%(s)s', %(s)s",
                "SELECT '{other:String}', '100%%', {s:String}",
                "SELECT 1 -- %(s)s",
                "SELECT 1 WHERE a LIKE '%%x%%' AND b = %(s)s"
            })
    void aCorrectReadGetsNoWarning(String sql) {
        assertThat(UsageWarnings.inRead(sql, Set.of("s"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"INSERT INTO t FORMAT TSV\nit's %(s)s", "SET DEFAULT ROLE r TO u", "ALTER TABLE t DROP COLUMN a"
            })
    void aCorrectWriteGetsNoWarning(String sql) {
        assertThat(UsageWarnings.inWrite(sql, Set.of("s"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELEC 1                          | SELEC starts no statement
            ```sql SELECT 1```               | code fence
            USE dw                           | database argument
            SELECT {s:Date}                  | YYYY-MM-DD
            SELECT * FROM {s:Identifier}     | {db:Identifier}.{table:Identifier}
            """)
    void aRefusalNamesItsOwnMend(String sql, String mend) {
        assertThatThrownBy(() -> Guard.read(sql, Map.of("s", "dw.orders"), GuardContext.NONE))
                .hasMessageContaining(mend);
    }
}
