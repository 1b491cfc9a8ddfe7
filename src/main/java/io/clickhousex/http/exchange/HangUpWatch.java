package io.clickhousex.http.exchange;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Notices that a client has closed its connection. Jetty reads nothing while it serves a request, so this does. It
 * must start after the body is read, and be closed before the response ends.
 */
public final class HangUpWatch implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 100;

    private final Request request;
    private final EndPoint endPoint;
    private final Runnable onHangUp;
    private final Future<?> polls;
    private boolean closed;
    private boolean tookBytes;

    public HangUpWatch(HttpServletRequest servletRequest, ScheduledExecutorService timer, Runnable onHangUp) {
        this.onHangUp = onHangUp;
        request = ServletContextRequest.getServletContextRequest(servletRequest);
        endPoint = request.getConnectionMetaData().getConnection().getEndPoint();
        polls = timer.scheduleWithFixedDelay(this::poll, INTERVAL_MILLIS, INTERVAL_MILLIS, MILLISECONDS);
    }

    @Override
    public synchronized void close() {
        closed = true;
        polls.cancel(false);
        if (tookBytes) {
            // They began a pipelined request, whose rest must not be read as one. Its client will send it again.
            Request.addCompletionListener(request, fault -> endPoint.close());
        }
    }

    private synchronized void poll() {
        try {
            int count = closed ? 0 : endPoint.fill(BufferUtil.allocate(1_024));
            tookBytes |= count > 0;
            if (count < 0) {
                onHangUp.run();
            }
        } catch (IOException reset) {
            onHangUp.run();
        }
    }
}
