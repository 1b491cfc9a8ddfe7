package io.clickhousex.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OwnLogins
class SetTypesTest {
    @AutoClose
    private static final ToolCaller TOOLS = new ToolCaller(Login.READONLY_1);

    private static final String COUNT =
            "SELECT count() FROM (SELECT %s AS id FROM numbers(3) %s SELECT %s FROM numbers(3))";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Nullable(Int64) | EXCEPT          | UInt64         | toInt128  | 0
        UInt64          | INTERSECT       | Int8           | toInt128  | 3
        Int64           | UNION DISTINCT  | Float64        | toFloat64 | 3
        Float32         | EXCEPT DISTINCT | Decimal(10, 2) | toFloat64 | 0
        UInt256         | EXCEPT          | Int32          | toString  | 0
        Decimal(10, 2)  | EXCEPT          | Int128         | toString  | 0
        """)
    void numbersThatNeverMatchGetANoteWhoseMendWorks(
            String left, String operator, String right, String mend, String rows) {
        String one = "number::" + left;
        String other = "number::" + right;
        ToolCaller.Result written = TOOLS.call("run_query", Map.of("sql", COUNT.formatted(one, operator, other)));
        assertThat(written.field("data").lines()).last().isNotEqualTo(rows);
        assertThat(written.lines("notes"))
                .singleElement()
                .asString()
                .startsWith("id is ")
                .contains(operator, mend);

        ToolCaller.Result mended = TOOLS.call(
                "run_query",
                Map.of("sql", COUNT.formatted(mend + "(" + one + ")", operator, mend + "(" + other + ")")));
        assertThat(mended.field("data").lines()).last().isEqualTo(rows);
        assertThat(mended.lines("notes")).isEmpty();
    }

    @Test
    void looksInsideArrays() {
        assertThat(TOOLS.notes(COUNT.formatted("[number]", "EXCEPT", "[toInt64(number)]")))
                .singleElement()
                .asString()
                .contains("UInt64", "do not match");
    }

    @ParameterizedTest
    @CsvSource({
        "Int64, UInt32",
        "Int128, UInt64",
        "Int8, UInt128",
        "Float64, Int32",
        "Decimal64(2), UInt64",
        "String, UInt64"
    })
    void typesThatMatchGetNoNote(String left, String right) {
        ToolCaller.Result result = TOOLS.call(
                "run_query", Map.of("sql", COUNT.formatted("number::" + left, "INTERSECT", "number::" + right)));
        assertThat(result.field("data").lines()).last().isEqualTo("3");
        assertThat(result.lines("notes")).isEmpty();
    }
}
