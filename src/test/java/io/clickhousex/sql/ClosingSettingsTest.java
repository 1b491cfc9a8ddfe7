package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.sql.rules.GuardContext;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClosingSettingsTest {
    static final GuardContext TAKING_SETTINGS = new GuardContext() {
        @Override
        public boolean isParameterisedView(Optional<String> database, String name) {
            return false;
        }

        @Override
        public boolean takesQuerySettings() {
            return true;
        }
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT 1 SETTINGS final = 1                                   | SELECT 1 | {final=1}
            SELECT 1 settings FINAL=True; -- done                         | SELECT 1 | {final=1}
            SELECT 1 SETTINGS final                                       | SELECT 1 | {final=1}
            SELECT 1 /* a */ SETTINGS `final` = '0', "join_use_nulls" = 1 | SELECT 1 | {final=0, join_use_nulls=1}
            SELECT 1 SETTINGS max_rows_to_read = 1e9 FORMAT JSON;         | SELECT 1 | {max_rows_to_read=1000000000}
            SELECT 1 FORMAT CSV SETTINGS max_rows_to_read = 1_000         | SELECT 1 | {max_rows_to_read=1000}
            SELECT 1 SETTINGS final = 1 FORMAT CSV SETTINGS final = true  | SELECT 1 | {final=1}
            SELECT 1 SETTINGS max_memory_usage = '2Gi'                    | SELECT 1 | {max_memory_usage=2147483648}
            SELECT 1 SETTINGS max_memory_usage = 1e400                    | SELECT 1 | {max_memory_usage=1000000000000000000}
            SELECT 1 SETTINGS max_execution_time = 1e-9                   | SELECT 1 | {max_execution_time=0.001}
            SELECT 1 SETTINGS max_result_rows = {n:UInt8}                 | SELECT 1 | {max_result_rows=7}
            SELECT 1 SETTINGS max_result_rows = %(n)s                     | SELECT 1 | {max_result_rows=7}
            SELECT 1 SETTINGS result_overflow_mode = "BREAK"              | SELECT 1 | {result_overflow_mode=break}
            SELECT 1 UNION SELECT 2 SETTINGS union_default_mode = all     | SELECT 1 UNION SELECT 2 | {union_default_mode=ALL}
            (SELECT 1) SETTINGS session_timezone = 'Etc/GMT+1'            | (SELECT 1) | {session_timezone=Etc/GMT+1}
            SHOW TABLES SETTINGS max_execution_time = 2.5                 | SHOW TABLES | {max_execution_time=2.5}
            SELECT * FROM settings FINAL                                  | SELECT * FROM settings FINAL | {}
            SELECT 'a SETTINGS final = 1'                                 | SELECT 'a SETTINGS final = 1' | {}
            """)
    void theClauseLeavesTheTextInAnySpelling(String sql, String text, String settings) {
        ReadStatement read = read(sql);
        assertThat(read.text()).isEqualTo(text);
        assertThat(new TreeMap<>(read.settings())).hasToString(settings);
        assertThat(read.parameters()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT 1 SETTINGS final = 1, readonly = 0               | readonly is not allowed
            SELECT 1 SETTINGS final = 1, `\\x6cimit`                | limit is not allowed
            SELECT 1 SETTINGS max_threads = 1, final = 1            | max_threads is not allowed
            SELECT 1 SETTINGS additional_result_filter = '0'        | additional_result_filter is not allowed
            SELECT 1 SETTINGS max_bytes_before_external_x = 1       | is not allowed
            SELECT 1 SETTINGS max_execution_time = 0                | 0 means no limit
            SELECT 1 SETTINGS max_rows_to_read = '0e9'              | 0 means no limit
            SELECT 1 SETTINGS max_memory_usage = -1                 | no sign or expression
            SELECT 1 SETTINGS max_memory_usage = 2 * 3              | no sign or expression
            SELECT * FROM (SELECT 1 SETTINGS final = 1)             | must close the whole query
            SELECT (SELECT 1 SETTINGS final = 1) SETTINGS final = 1 | must close the whole query
            SELECT 1 SETTINGS final = 1 UNION ALL SELECT 2          | must close the whole query
            """)
    void aRefusalSaysWhatIsAllowed(String sql, String cause) {
        assertThatThrownBy(() -> read(sql))
                .hasMessageContainingAll(cause, "max_execution_time", "join_use_nulls", "join_algorithm");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            max_rows_to_read = 0.5            | takes a whole number
            max_rows_to_read                  | takes a whole number
            max_execution_time = inf          | takes a number of seconds
            max_execution_time = DEFAULT      | needs a value
            session_timezone = '../zone'      | takes a zone
            join_algorithm = 'hash&readonly=0' | takes names
            result_overflow_mode = 'any'      | takes 'throw' or 'break'
            final = 1, final = 0              | two values
            """)
    void aValueOfAnotherFormIsRefused(String clause, String cause) {
        assertThatThrownBy(() -> read("SELECT 1 SETTINGS " + clause)).hasMessageContaining(cause);
    }

    @Test
    void derivedStatementsKeepTheSettingsThatConcernThem() {
        ReadStatement asked =
                read("SELECT 1 SETTINGS final = 1, join_algorithm = 'hash', max_rows_to_read = 9, max_result_rows = 1");
        assertThat(Guard.beside(asked, "SELECT 2", TAKING_SETTINGS).settings())
                .containsOnlyKeys("final", "join_algorithm", "max_rows_to_read");
        assertThat(asked.explain(ExplainKind.ANALYZE).settings())
                .containsOnlyKeys("final", "join_algorithm", "max_rows_to_read");
        assertThat(asked.explain(ExplainKind.PLAN).settings()).containsOnlyKeys("final", "join_algorithm");
        assertThat(asked.describe().settings()).containsOnlyKeys("final", "join_algorithm");
        assertThatThrownBy(() -> Guard.beside(asked, "SELECT 2 SETTINGS final = 0", TAKING_SETTINGS))
                .hasMessageContaining("refused");
    }

    private static ReadStatement read(String sql) {
        return Guard.read(sql, Map.of("n", 7), TAKING_SETTINGS);
    }
}
