package io.clickhousex.http.routes;

import io.clickhousex.core.Cancellation;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.EventStream;
import io.clickhousex.http.exchange.HangUpWatch;
import io.clickhousex.http.exchange.HttpRoute;
import io.clickhousex.http.exchange.InFlightCalls;
import io.clickhousex.mcp.ToolListChanges;
import io.clickhousex.tools.api.Toolbox;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** {@code GET /mcp}: the stream on which a host of the older revisions hears that the tools have changed. */
public final class NotificationStream implements HttpRoute {
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    private final ScheduledExecutorService timer = DaemonThreads.timer("listeners");
    private final Toolbox toolbox;
    private final InFlightCalls inFlight;
    private final HttpRoute posts;

    /** Any other request goes to {@code posts}. */
    public NotificationStream(Toolbox toolbox, InFlightCalls inFlight, HttpRoute posts) {
        this.toolbox = toolbox;
        this.inFlight = inFlight;
        this.posts = posts;
    }

    @Override
    public void serve(AuthenticatedRequest exchange) throws IOException, ServletException {
        if (!exchange.request().getMethod().equals("GET")
                || !String.valueOf(exchange.request().getHeader("Accept")).contains("text/event-stream")) {
            posts.serve(exchange);
            return;
        }
        Cancellation gone = new Cancellation();
        InFlightCalls.Call place = inFlight.listen(exchange, List.of());
        HangUpWatch watch = new HangUpWatch(exchange.request(), timer, gone::cancel);
        try (place;
                watch) {
            Flux<Long> changes = ToolListChanges.of(toolbox, () -> gone.isCancelled() || inFlight.isDraining());
            EventStream events = new EventStream(exchange.response());
            Flux<Boolean> beats = Flux.interval(KEEP_ALIVE).onBackpressureDrop().map(tick -> false);
            try (Stream<Boolean> news = changes.publish(
                            shared -> shared.map(version -> true).mergeWith(beats.takeUntilOther(shared.then())))
                    .toStream()) {
                for (Iterator<Boolean> isChange = news.iterator(); isChange.hasNext(); ) {
                    if (isChange.next()) {
                        events.message(ToolListChanges.NOTIFICATION);
                    } else {
                        events.keepAlive();
                    }
                }
            }
        }
    }
}
