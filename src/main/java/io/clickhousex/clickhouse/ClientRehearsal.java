package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.login.LoginProbe;
import io.clickhousex.clickhouse.login.SettingsPlan;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.DriverClients;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.LoggerFactory;

/** Loads the classes of a first query while the host is still connecting. Its requests never leave this process. */
final class ClientRehearsal {
    private static final Duration TIME = Duration.ofSeconds(10);
    private static final String LOGIN = """
            version\tsettings
            String\tString
            0.0\t[["readonly","0","","","0","0"],["max_execution_time","0","","","0","0"]]
            """;

    private ClientRehearsal() {}

    static void run(Profile profile, ServerClients real, SharedThreads threads) {
        try {
            Dsn dsn = profile.dsn();
            try (DriverClients canned = DriverClients.answering(dsn, LOGIN)) {
                RequestSender sender = new RequestSender(profile, dsn, canned, threads);
                Deadline deadline = Deadline.after(TIME, "the rehearsal", new Cancellation());
                LoginSession session =
                        new LoginSession(sender, new SettingsPlan(LoginProbe.ask(sender, dsn, deadline), dsn));
                real.prepare(dsn);
                session.rows(Guard.internal("SELECT 1", Map.of()), Optional.empty(), deadline);
            }
        } catch (UserException | RejectedExecutionException fault) {
            // The first call meets the same fault, and has someone to tell.
            LoggerFactory.getLogger(ClientRehearsal.class).debug("The rehearsal ended early");
        }
    }
}
