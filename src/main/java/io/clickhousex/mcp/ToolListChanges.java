package io.clickhousex.mcp;

import io.clickhousex.tools.api.ChangingTools;
import io.clickhousex.tools.api.Toolbox;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import reactor.core.publisher.Flux;

/** Tells a host that the list of tools has changed. */
public final class ToolListChanges {
    /** In revisions 2024-11-05 to 2025-11-25. */
    public static final Map<String, String> NOTIFICATION =
            Map.of("jsonrpc", "2.0", "method", "notifications/tools/list_changed");

    private static final Duration POLL = Duration.ofMillis(100);

    private ToolListChanges() {}

    /** One item for each change from now on, until the listener has gone. A slow listener hears only of the last. */
    public static Flux<Long> of(Toolbox toolbox, BooleanSupplier isOver) {
        if (toolbox.changing().isEmpty()) {
            return Flux.empty();
        }
        ChangingTools tools = toolbox.changing().get();
        return Flux.interval(POLL)
                .onBackpressureLatest()
                .takeWhile(tick -> !isOver.getAsBoolean())
                .map(tick -> tools.version())
                .startWith(tools.version())
                .distinctUntilChanged()
                .skip(1);
    }
}
