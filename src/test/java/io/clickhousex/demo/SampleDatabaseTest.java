package io.clickhousex.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.input.Environment;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.RawHttp;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Embedded
class SampleDatabaseTest {
    @AutoClose
    private static final SampleDatabase SAMPLE = SampleDatabase.start(Environment.ofProcess());

    @Test
    void everyTableHasRowsAndAComment() {
        assertThat(query("SELECT name FROM system.tables WHERE database = currentDatabase()"
                        + " AND total_rows > 0 AND comment != '' ORDER BY name"))
                .isEqualTo("customers\norders\nproducts\n");
    }

    @Test
    void revenueIsTooHighWithoutFinal() {
        assertThat(query("SELECT sum(amount) FROM orders FINAL WHERE status = 'paid'"))
                .isEqualTo("2222121.61\n")
                .isEqualTo(query("SELECT sum(amount) FROM orders WHERE order_id % 12 != 0"));
        assertThat(query("SELECT sum(amount) FROM orders WHERE status = 'paid'"))
                .isEqualTo("2422907.48\n");
    }

    @Test
    void theLoginCouldWriteButHasNoGrantOnFiles() {
        assertThat(query("CHECK GRANT DROP TABLE ON shop.orders")).isEqualTo("1\n");
        assertThatThrownBy(() -> query("SELECT * FROM file('config.xml', LineAsString)"))
                .hasMessageContaining("ACCESS_DENIED");
    }

    private static String query(String sql) {
        return RawHttp.query(SAMPLE.dsn(), sql, Map.of());
    }
}
