package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.rules.ReadKind;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementLimitsTest {
    private static final int MIB = 1 << 20;

    @Test
    void countsBytesOfUtf8() {
        String fits = "SELECT '" + "a".repeat(MIB - 9) + "'";
        assertThat(Guard.internal(fits, Map.of()).text()).hasSize(MIB);
        assertThatThrownBy(() -> Guard.internal(fits.replaceFirst("a", "é"), Map.of()))
                .hasMessageContaining("1 MiB");
        assertThat(Guard.write("INSERT INTO t FORMAT CSV\n" + "1\n".repeat(3 * MIB), Map.of())
                        .text())
                .hasSizeGreaterThan(6 * MIB);
        assertThatThrownBy(() -> Guard.write("INSERT INTO t FORMAT CSV\n" + "1\n".repeat(4 * MIB), Map.of()))
                .hasMessageContaining("8 MiB");
    }

    @Test
    void limitsTypedParameters() {
        assertThatThrownBy(() -> Guard.internal("SELECT {a:String}", Map.of("a", "x".repeat(MIB + 1))))
                .hasMessageContaining("parameters are over the limit of 1 MiB");
    }

    @Test
    void stopsExpandingAtTheLimit() {
        assertThatThrownBy(() -> Guard.internal("SELECT " + "%(a)s,".repeat(100_000), Map.of("a", "x".repeat(500_000))))
                .hasMessageContaining("1 MiB");
    }

    /** Recursion would overflow the stack on these, and a quadratic rule would take hours. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            (                  | )
            /*                 | */
            (SELECT * FROM     | )
            arrayMap(          | ,1)
            trim(a FROM        | )
            1 IN (             | )
            a.                 | a
            ALL                | +
            {a:Int8},          | %(a)s,
            """)
    void acceptsAnyDepthOfNesting(String open, String close) {
        int times = (MIB - 20) / (open.length() + close.length() + 1);
        String sql = "SELECT " + (open + " ").repeat(times) + "a" + close.repeat(times);
        assertThat(Guard.internal(sql, Map.of("a", 1)).kind()).isEqualTo(ReadKind.SELECT);
    }

    @Test
    void acceptsManyNamesWithDollarSigns() {
        String sql = IntStream.range(0, 100_000)
                .mapToObj(i -> "$" + i + "$")
                .collect(Collectors.joining("a,", "SELECT ", ""));
        assertThat(Guard.internal(sql, Map.of()).text()).isEqualTo(sql);
        String distinct =
                IntStream.range(0, 100_000).mapToObj(i -> "$a" + i).collect(Collectors.joining(",", "SELECT ", ""));
        assertThat(Guard.internal(distinct, Map.of()).text()).isEqualTo(distinct);
    }

    @Test
    void refusesDeepTypesAndValues() {
        Object value = 1;
        for (int i = 0; i < 50_000; i++) {
            value = List.of(value);
        }
        Map<String, Object> deep = Map.of("a", value);
        assertThatThrownBy(() -> Guard.internal("SELECT %(a)s", deep)).hasMessageContaining("nested");
        assertThatThrownBy(() -> Guard.internal("SELECT {a:JSON}", Map.of("a", deep)))
                .isInstanceOf(UserException.class);
        assertThatThrownBy(() -> Guard.internal(
                        "SELECT {a:" + "Array(".repeat(50_000) + "Int8" + ")".repeat(50_000) + "}", deep))
                .hasMessageContaining("nested");
    }
}
