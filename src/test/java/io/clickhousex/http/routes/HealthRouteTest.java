package io.clickhousex.http.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HealthRouteTest {
    @Test
    void checksShareAProbeUntilItsResultIsOld() {
        AtomicInteger probes = new AtomicInteger();
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        HealthRoute health = new HealthRoute(patience -> {
            probes.incrementAndGet();
            answer.join();
        });
        List<CompletableFuture<Boolean>> checks = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(health::isUp, task -> new Thread(task).start()))
                .toList();
        assertThat(checks).extracting(CompletableFuture::join).containsOnly(false);
        answer.complete(true);
        assertThat(health.isUp()).isTrue();
        assertThat(probes).hasValue(1);
        Eventually.holds("it probes again", () -> health.isUp() && probes.get() > 1);
    }
}
