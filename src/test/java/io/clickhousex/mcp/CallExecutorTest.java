package io.clickhousex.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.Requester;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallExecutorTest {
    @Test
    void aThousandCallsOverlapAndThoseBeyondTheThreadsWaitTheirTurn() throws InterruptedException {
        CallExecutor calls = new CallExecutor();
        CountDownLatch running = new CountDownLatch(1_000);
        CompletableFuture<Integer> gate = new CompletableFuture<>();
        List<CompletableFuture<Integer>> results = IntStream.range(0, 1_500)
                .mapToObj(number -> calls.run(
                                CallContext.begin(Requester.LOCAL, MemoryBudget.ofHeap(), HostLimit.NONE),
                                Optional.empty(),
                                Confirmation.UNAVAILABLE,
                                call -> {
                                    running.countDown();
                                    return gate.join() + number;
                                })
                        .toFuture()
                        .orTimeout(2, TimeUnit.MINUTES))
                .toList();

        boolean overlapped = running.await(1, TimeUnit.MINUTES);
        gate.complete(0);

        assertThat(overlapped).isTrue();
        assertThat(results.stream().map(CompletableFuture::join))
                .isEqualTo(IntStream.range(0, 1_500).boxed().toList());
    }
}
