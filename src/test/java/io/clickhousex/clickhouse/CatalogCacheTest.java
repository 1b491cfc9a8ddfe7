package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CatalogCacheTest {
    private final AtomicLong clock = new AtomicLong();
    private final CatalogCache facts = new CatalogCache(clock::get);

    @Test
    void anEntryExpires() {
        recall("a", () -> "old");
        clock.set(CatalogCache.LIFE.toNanos() - 1);
        assertThat(recall("a", () -> "new")).isEqualTo("old");
        clock.incrementAndGet();
        assertThat(recall("a", () -> "new")).isEqualTo("new");
    }

    @Test
    void theOldestEntryIsDroppedWhenTheCacheIsFull() {
        String large = "x".repeat(CatalogCache.MAX_CHARS / 3);
        List.of("a", "b", "c").forEach(key -> recall(key, () -> large));

        assertThat(recall("b", () -> "new")).isSameAs(large);
        assertThat(recall("a", () -> "new")).isEqualTo("new");
    }

    @Test
    void anEntryFetchedDuringAWriteIsNotKept() {
        recall("a", () -> {
            facts.clear();
            return "old";
        });

        assertThat(recall("a", () -> "new")).isEqualTo("new");
    }

    @Test
    void eachGatewayHasItsOwnCache() {
        try (GatewayCaller one = new GatewayCaller(TestClickHouse.shared().dsn());
                GatewayCaller other = new GatewayCaller(TestClickHouse.shared().dsn())) {
            assertThat(one.gateway().cache().isNews(List.of("a"))).isTrue();
            assertThat(one.gateway().cache().isNews(List.of("a"))).isFalse();
            assertThat(other.gateway().cache().isNews(List.of("a"))).isTrue();
        }
    }

    private String recall(String key, Supplier<String> fetch) {
        return facts.recall(List.of(key), String.class, fetch, text -> text);
    }
}
