package io.clickhousex.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.clickhousex.core.DaemonThreads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Closes a connection that trickles its headers. Jetty's own timeout starts anew with every byte. */
final class HeaderDeadline extends Handler.Wrapper implements Connection.Listener {
    private final Map<Connection, Long> waitingSince = new ConcurrentHashMap<>();
    private final Duration patience;
    private final Future<?> sweeps;

    HeaderDeadline(Handler next, Duration patience) {
        super(next);
        this.patience = patience;
        sweeps = DaemonThreads.timer("slow-clients").scheduleWithFixedDelay(this::sweep, 1, 1, SECONDS);
    }

    @Override
    public void onOpened(Connection connection) {
        waitingSince.put(connection, System.nanoTime());
    }

    @Override
    public void onClosed(Connection connection) {
        waitingSince.remove(connection);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Connection connection = request.getConnectionMetaData().getConnection();
        waitingSince.remove(connection);
        Request.addCompletionListener(request, fault -> onOpened(connection));
        return super.handle(request, response, callback);
    }

    @Override
    protected void doStop() throws Exception {
        sweeps.cancel(false);
        super.doStop();
    }

    private void sweep() {
        waitingSince.forEach((connection, since) -> {
            if (System.nanoTime() - since > patience.toNanos() && waitingSince.remove(connection, since)) {
                connection.getEndPoint().close();
            }
        });
    }
}
