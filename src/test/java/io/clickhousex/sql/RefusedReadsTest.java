package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.testing.NewerServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusedReadsTest {
    /** {@code future} stands for a table function that a later ClickHouse adds. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                                                     | empty
            ; -- nothing                                           | empty
            SELECT 1; SELECT 2                                     | more than one statement
            /* note */ INSERT INTO t VALUES (1)                    | INSERT is refused
            INSERT INTO t FORMAT CSV it's                          | INSERT is refused
            DROP TABLE t                                           | DROP is refused
            WITH 1 AS a INSERT INTO t SELECT a                     | INSERT is refused
            KILL QUERY WHERE 1                                     | KILL is refused
            CHECK TABLE t                                          | CHECK is refused
            BACKUP TABLE t TO Null                                 | BACKUP is refused
            TRUNCATE DATABASE d ON CLUSTER c                       | TRUNCATE is refused
            SET readonly = 0                                       | SET is refused
            EXPLAIN AST DROP TABLE t                               | EXPLAIN DROP is refused
            EXPLAIN a = 1 INSERT INTO t SELECT 1                   | INSERT is refused
            SELECT 1 PARALLEL WITH DROP TABLE t                    | PARALLEL WITH
            SELECT 1 INTO /**/ OUTFILE 'x'                         | INTO OUTFILE
            SELECT 1 FORMAT CSV FORMAT JSON                        | more than one FORMAT
            SELECT 1 SETTINGS max_threads = 1                      | SETTINGS
            SELECT 1 FORMAT CSV SETTINGS `max_threads` = 1         | SETTINGS
            SELECT * FROM (SELECT 1 SETTINGS readonly = 0)         | SETTINGS
            WITH a AS (SELECT 1 SETTINGS a.b = 0) SELECT * FROM a  | SETTINGS
            SELECT * FROM (SELECT 1 SETTINGS final)                | SETTINGS
            SELECT * FROM (SELECT 1 AS from SETTINGS final)        | SETTINGS
            SELECT 1 SETTINGS limit UNION ALL SELECT 2             | SETTINGS
            SELECT * FROM (SELECT 1 SETTINGS desc, readonly = 0)   | SETTINGS
            DESCRIBE t SETTINGS on.a                               | SETTINGS
            DESCRIBE from(1)                                       | from()
            DESCRIBE numbers(DISTINCT 1)                           | numbersDistinct()
            SELECT * APPLY file.a FROM t                           | file()
            SELECT order by UNION ALL WITH fill FROM future() SELECT 1 | future()
            SELECT 1 FROM all SETTINGS select FORMAT CSV           | SETTINGS
            SHOW TABLES SETTINGS readonly = 0                      | SETTINGS
            SHOW COLUMNS FROM t LIKE 'a''b'                        | SHOW pattern
            SHOW COLUMNS FROM where NOT ILIKE '\\x27'              | SHOW pattern
            SELECT * FROM url('')                                  | url()
            DESCRIBE url('')                                       | url()
            DESCRIBE file('x')                                     | file()
            EXPLAIN SELECT * FROM s3('')                           | s3()
            SELECT 1 IN remote('')                                 | remote()
            SELECT * FROM eval('SELECT 1')                         | eval()
            SHOW TABLES WHERE 1 IN (SELECT * FROM future())        | future()
            DESCRIBE with(1)                                       | with()
            DESC TABLE future()                                    | future()
            SELECT * FROM d.numbers(1)                             | d.numbers()
            SELECT * FROM t, `future`()                            | future()
            SELECT * FROM t JOIN u ON a = b, future()              | future()
            SELECT * FROM t ARRAY JOIN a JOIN future() ON 1        | future()
            SELECT * FROM t ARRAY JOIN [1] k JOIN u ON 1, future() | future()
            SELECT * FROM (t CROSS JOIN future())                  | future()
            SELECT * FROM (explain CROSS JOIN t, future())         | future()
            SELECT * FROM (values(1), future())                    | future()
            SELECT * FROM (with w, future())                       | future()
            SELECT * FROM (select CROSS JOIN future())             | future()
            SELECT * FROM (t select, future())                     | future()
            SELECT * FROM loop((future()))                         | future()
            SELECT * FROM cluster('c', loop(future()))             | future()
            SELECT * FROM view(SELECT * FROM future())             | future()
            SELECT * FROM viewIfPermitted(SELECT 1 ELSE future())  | future()
            SELECT * FROM merge((SELECT 'd' FROM future()), 't')   | future()
            SELECT trim((SELECT 'a' FROM future()))                | future()
            SELECT * FROM array JOIN future() ON 1                 | future()
            SELECT * FROM t AS where, future()                     | future()
            SELECT * FROM t select, future()                       | future()
            SELECT 1 FROM t JOIN u ON u.* EXCEPT select, future()  | future()
            SELECT * FROM order by, future()                       | future()
            SELECT TOP 1 is distinct FROM future()                 | future()
            WITH fill FROM future() SELECT 1                       | future()
            SELECT * FROM 'x'                                      | path
            SELECT * FROM t, "x.key"                               | path
            SELECT * FROM default.`/x`                             | path
            SELECT 1 IN (`x.csv`)                                  | path
            SELECT notIn(1, `x.csv`)                               | path
            SELECT * FROM loop(default, 'x.csv')                   | path
            SELECT * FROM loop(default, concat('x', '.csv'))       | path
            DESCRIBE `x.parquet`                                   | path
            EXISTS `/x`                                            | path
            SELECT * FROM {path:Identifier}                        | path
            SELECT arrayMap({function:Identifier}, ['x'])          | file()
            SELECT * FROM format(Values, 'a Int8', '(1)')          | SQL from a string
            WITH 'Values' AS CSV SELECT * FROM format(CSV, 'a')    | SQL from a string
            DESCRIBE format(CSV, 'a Int8 DEFAULT 1', '')           | SQL from a string
            SELECT * FROM values(1 ? 'a' : 'b', 1)                 | SQL from a string
            SELECT * FROM (values(lower('a'), 1) CROSS JOIN t)     | SQL from a string
            SELECT * FROM null({columns:String})                   | SQL from a string
            SELECT structureToProtobufSchema('a Int8 DEFAULT 1')   | SQL from a string
            SELECT * APPLY structureToProtobufSchema FROM t        | SQL from a string
            SELECT catboostEvaluate('x', 1)                        | loads a file
            SELECT aiGenerate('x')                                 | outside service
            SELECT generateSerialID('x')                           | Keeper
            SELECT hasColumnInTable('host', 'd', 't', 'c')         | another host
            SELECT 'a                                              | not closed at line 1, column 8
            SELECT 1 /* /* */                                      | Comments nest
            SELECT (1                                              | no partner
            SELECT 1 #note                                         | U+0023
            SELECT $a b$ ' $a b$, 1 -- '                           | versions differ
            SELECT `\\x7Vile`('x')                                 | hexadecimal
            """)
    void refusesAStatementAndNamesTheCause(String sql, String cause) {
        Map<String, String> parameters = Map.of("path", "x.csv", "function", "file", "columns", "a Int8\nDEFAULT 1");
        assertThatThrownBy(() -> Guard.read(sql, parameters, GuardContext.NONE))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void analysisTakesOnlySelects() {
        assertThatThrownBy(() -> Guard.select("SHOW TABLES", Map.of(), GuardContext.NONE))
                .hasMessageContaining("only a select");
    }

    @Test
    void knowsEveryTableFunctionOfTheEngine() {
        assertThat(StatementSender.lines("SELECT name FROM system.table_functions"))
                .isNotEmpty()
                .allMatch(name -> TableFunctions.staysInside(name) != TableFunctions.reachesOutside(name));
    }

    @Test
    void refusesNoOtherOrdinaryFunctionOfTheEngine() {
        assertThat(StatementSender.lines("SELECT name FROM system.functions").stream()
                        .filter(name -> isRefused("SELECT `" + name + "`('sum')")))
                .contains("file")
                .allMatch(name -> name.matches("file|catboostEvaluate|generateSerialID|(ai|AI)[A-Z].*"));
    }

    @Test
    @NewerServer
    void knowsEveryFunctionOfTheEngineThatTakesAFunction() {
        assertThat(StatementSender.lines("SELECT name FROM system.functions WHERE match(syntax, '[(][[]?(func|f,)')"))
                .contains("arrayMap")
                .allMatch(name -> isRefused("SELECT " + name + "(file, ['x'])"));
    }

    private static boolean isRefused(String sql) {
        try {
            Guard.read(sql, Map.of(), GuardContext.NONE);
            return false;
        } catch (UserException refused) {
            return true;
        }
    }
}
