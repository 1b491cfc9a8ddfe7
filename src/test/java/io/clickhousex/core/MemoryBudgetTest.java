package io.clickhousex.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    @Test
    void aCallWaitsUntilTheMemoryIsReleased() {
        MemoryBudget budget = new MemoryBudget(100, Duration.ofMinutes(1));
        MemoryBudget.Lease first = budget.lease(new Cancellation());
        first.holdAtLeast(80);
        CompletableFuture<Void> second = CompletableFuture.runAsync(
                () -> budget.lease(new Cancellation()).holdAtLeast(80));

        assertThatThrownBy(() -> second.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        first.release();
        assertThat(second).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void aCallIsRefusedWhenAStalledReaderKeepsTheMemory() {
        MemoryBudget budget = new MemoryBudget(100, Duration.ofMillis(50));
        budget.lease(new Cancellation()).holdAtLeast(80);

        assertThatThrownBy(() -> budget.lease(new Cancellation()).holdAtLeast(30))
                .hasMessageContaining("Try again");
    }

    @Test
    void aCallThatHoldsMemoryNeverWaitsForMore() {
        MemoryBudget budget = new MemoryBudget(100, Duration.ofDays(1));
        budget.lease(new Cancellation()).holdAtLeast(50);
        MemoryBudget.Lease growing = budget.lease(new Cancellation());
        growing.holdAtLeast(50);

        assertThatThrownBy(() -> growing.holdAtLeast(51)).isInstanceOf(UserException.class);
    }

    @Test
    void aCallOutwaitsItsPatienceWhileTheQueueMoves() {
        MemoryBudget budget = new MemoryBudget(100, Duration.ofSeconds(1));
        List<MemoryBudget.Lease> holders = Stream.generate(() -> budget.lease(new Cancellation()))
                .limit(15)
                .toList();
        holders.forEach(holder -> holder.holdAtLeast(5));
        CompletableFuture<Void> last = CompletableFuture.runAsync(
                () -> budget.lease(new Cancellation()).holdAtLeast(100));

        for (MemoryBudget.Lease holder : holders) {
            assertThatThrownBy(() -> last.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            holder.release();
        }

        assertThat(last).succeedsWithin(Duration.ofMinutes(1));
    }
}
