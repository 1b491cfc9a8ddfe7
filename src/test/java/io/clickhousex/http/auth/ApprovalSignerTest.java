package io.clickhousex.http.auth;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.Json;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.Requester;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.results.snapshot.ApprovalFolder;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApprovalSignerTest {
    @TempDir
    Path folder;

    @Test
    void aQuestionLastsTenMinutesOnAnotherReplicaAndEndsWithTheKey() throws Exception {
        McpRequestContext request = request();
        String sealed = replica(0).seal(request, "question");
        assertThat(replica(5).open(request, sealed)).isEqualTo("question");
        assertThat(replica(11).open(request, sealed)).isNull();

        Files.delete(folder.resolve("approvals/key"));
        assertThat(replica(0).open(request, sealed)).isNull();
    }

    private ApprovalSigner replica(int minutesLater) {
        Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutesLater));
        return new ApprovalSigner(new ApprovalFolder(folder), requester -> "ann", clock);
    }

    /** The SDK has no public way to make one. */
    private static McpRequestContext request() throws Exception {
        Constructor<?> constructor = McpRequestContext.class.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        McpTransportContext scope =
                TransportContexts.holding(CallContext.begin(Requester.LOCAL, MemoryBudget.ofHeap(), HostLimit.NONE));
        return (McpRequestContext) constructor.newInstance(
                1,
                "tools/call",
                "2026-07-28",
                Json.MAPPER.readValue("{}", McpSchema.ClientCapabilities.class),
                null,
                null,
                "run_command",
                Map.of(),
                scope,
                false,
                false);
    }
}
