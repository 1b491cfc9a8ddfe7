package io.clickhousex.clickhouse.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@OwnLogins
class QueryProgressTest {
    private static final String SLOW = "SELECT sum(sleep(0.02)) FROM numbers(6540900000)";

    @Test
    void aLongQueryOnAReadOnlyLoginReportsItsRowsAndShare() {
        List<String> reports = new CopyOnWriteArrayList<>();
        CallContext call = CallContext.detached();
        try (ToolCaller tools = new ToolCaller(Login.READONLY_1)) {
            run(
                    tools,
                    SLOW,
                    call.with(
                            message -> {
                                reports.add(message);
                                call.cancellation().cancel();
                            },
                            Confirmation.UNAVAILABLE));
        }
        assertThat(reports).first().asString().matches("Read [\\d,]+ of about 6,540,900,000 rows \\(\\d+%\\)");
    }

    @Test
    void aLoginThatMayNotLookIsAskedOnceAndStillGetsItsAnswer() throws IOException {
        List<String> reports = new CopyOnWriteArrayList<>();
        try (RecordingProxy proxy = new RecordingProxy(TestClickHouse.shared().dsn(Login.READONLY_1_SELECT_ONLY));
                ToolCaller tools = new ToolCaller(proxy.dsn())) {
            ToolReply reply =
                    run(tools, "SELECT sleep(2)", CallContext.detached().with(reports::add, Confirmation.UNAVAILABLE));
            assertThat(reply.isError()).isFalse();
            assertThat(proxy.requests("system.processes")).hasSize(1);
        }
        assertThat(reports).isEmpty();
    }

    @Test
    void nothingIsAskedForAHostThatDoesNotListen() throws IOException {
        try (RecordingProxy proxy = new RecordingProxy(TestClickHouse.shared().dsn());
                ToolCaller tools = new ToolCaller(proxy.dsn())) {
            tools.query("SELECT sleep(1)");
            assertThat(proxy.requests("system.processes")).isEmpty();
        }
    }

    @Test
    void givesAShareOnlyWhereTheTotalIsKnown() {
        assertThat(QueryProgress.message(1999, 2000, 0)).isEqualTo("Read 1,999 of about 2,000 rows (99%)");
        assertThat(QueryProgress.message(5000, 0, 4000)).isEqualTo("Read 5,000 rows, wrote 4,000");
        assertThat(QueryProgress.message(2000, 2000, 0)).isEqualTo("Read 2,000 rows; still working");
    }

    private static ToolReply run(ToolCaller tools, String sql, CallContext call) {
        Path folder = Path.of("target", "tool-files");
        Toolbox toolbox = StandardTools.toolbox(tools.gateways(), new SnapshotStore(folder), folder, Set.of());
        return toolbox.call(toolbox.find("run_query").orElseThrow(), Map.of("sql", sql), call);
    }
}
