package io.clickhousex.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.sql.lex.TableName;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistributedTableTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        id                        | id                   | true
        cityHash64(tenant, id)    | tenant, day, id DESC | true
        intDiv(id, 50) % 4        | id                   | true
        toYYYYMM(toDate(ts))      | toDate(ts), id       | true
        a + b                     | a + b                | true
        `order id`                | `order id`           | true
        toUnixTimestamp(ts)       | toDate(ts), id       | false
        cityHash64(id, owner)     | id                   | false
        rand()                    | id                   | false
        id + rand64()             | id                   | false
        """)
    void aShardingKeyKeepsVersionsTogetherIfItFollowsFromTheSortingKey(
            String sharding, String sorting, boolean together) {
        assertThat(table(", " + sharding + ", 'policy'").keepsTogether(sorting)).isEqualTo(together);
    }

    @Test
    void aTableWithoutAKeyPromisesNothing() {
        assertThat(table("").keepsTogether("id")).isFalse();
        assertThat(table("").isColocatedWith(table(""), Map.of())).isFalse();
    }

    @Test
    void tablesAreColocatedIfEqualColumnsGiveTheSameKey() {
        DistributedTable orders = table(", cityHash64(id)");
        assertThat(orders.isColocatedWith(table(", cityHash64(order_id)"), Map.of("id", "order_id")))
                .isTrue();
        assertThat(orders.isColocatedWith(table(", cityHash64(order_id)"), Map.of("user_id", "order_id")))
                .isFalse();
        assertThat(orders.isColocatedWith(table(", sipHash64(id)"), Map.of("id", "id")))
                .isFalse();
        assertThat(table(", rand()").isColocatedWith(table(", rand()"), Map.of()))
                .isFalse();
    }

    @Test
    void theDefinitionNamesTheClusterAndTheLocalTable() {
        assertThat(table(", id"))
                .isEqualTo(new DistributedTable(
                        new TableName("d", "t"), "{cluster}", new TableName("d", "it's"), "id", false));
    }

    private static DistributedTable table(String more) {
        return DistributedTable.of(new TableName("d", "t"), "Distributed('{cluster}', '', 'it\\'s'" + more + ")")
                .orElseThrow();
    }
}
