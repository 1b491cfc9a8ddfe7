package io.clickhousex.sql.lex;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataTypeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            String                                          | String   | false
            LowCardinality(Nullable(String))                | String   | true
            Nullable(DateTime('UTC'))                       | DateTime | true
            SimpleAggregateFunction(max, Nullable(UInt8))   | UInt8    | true
            SimpleAggregateFunction(groupArrayLastArray(3), Array(Int8)) | Array | false
            Array(Nullable(String))                         | Array    | false
            """)
    void wrappersAreTakenOff(String text, String name, boolean nullable) {
        assertThat(DataType.of(text).unwrapped().name()).isEqualTo(name);
        assertThat(DataType.of(text).isNullable()).isEqualTo(nullable);
    }

    @Test
    void fieldsAndEnumValuesAreNotTakenForTypes() {
        String text = "Tuple(Date32 Enum8('Date32' = 1), `a Date32` Array(Nullable(Date)))";
        assertThat(DataType.of(text).contains("Date32")).isFalse();
        assertThat(DataType.of(text).contains("Date")).isTrue();
        assertThat(DataType.replacing(text, "Date32", "Int32")).isEqualTo(text);
        assertThat(DataType.replacing("Map(Date32, Array(Date32))", "Date32", "Int32"))
                .isEqualTo("Map(Int32, Array(Int32))");
    }

    @Test
    void aResultsTypeMayBeDeeperThanAParameters() {
        int depth = DataType.MAX_DEPTH * 2;
        assertThat(DataType.of("Array(".repeat(depth) + "UUID" + ")".repeat(depth))
                        .contains("UUID"))
                .isTrue();
    }
}
