package io.clickhousex.tools.api;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.AuditRecord;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.Json;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.UserException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/** One line on standard error for each remote call. It quotes no argument and no error, which may hold values. */
public final class AuditLog {
    private enum Outcome {
        OK,
        ERROR,
        CANCELLED,
        APPROVAL_ASKED
    }

    private AuditLog() {}

    /** An unforeseen exception goes to the log and not to the caller, since it may name a path. */
    public static <T> T record(String tool, CallContext call, Supplier<T> work, Predicate<T> isError) {
        Instant time = Instant.now();
        long start = System.nanoTime();
        Outcome outcome = Outcome.ERROR;
        try {
            T result = work.get();
            outcome = isError.test(result) ? Outcome.ERROR : Outcome.OK;
            return result;
        } catch (Confirmation.Pending pending) {
            outcome = Outcome.APPROVAL_ASKED;
            throw pending;
        } catch (UserException failure) {
            throw failure;
        } catch (RuntimeException bug) {
            bug.printStackTrace();
            throw new IllegalStateException("The server could not finish the call. Its log has the cause.");
        } finally {
            boolean cancelled = outcome == Outcome.ERROR && call.cancellation().isCancelled();
            print(line(time, tool, call)
                    .put("duration_ms", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start))
                    .put(
                            "outcome",
                            (cancelled ? Outcome.CANCELLED : outcome).name().toLowerCase(Locale.ROOT)));
        }
    }

    private static ObjectNode line(Instant time, String tool, CallContext call) {
        AuditRecord audit = call.audit();
        ObjectNode line = Json.MAPPER
                .createObjectNode()
                .put("time", time.truncatedTo(ChronoUnit.MILLIS).toString());
        ObjectNode caller = line.putObject("caller");
        call.requester()
                .subject()
                .ifPresent(subject -> caller.put("issuer", subject.issuer()).put("subject", subject.name()));
        call.requester()
                .account()
                .map(RemoteCaller.Account::user)
                .or(audit::login)
                .ifPresent(user -> caller.put("login", user));
        return audit.addTo(line.put("tool", tool));
    }

    /** In ASCII, which no locale garbles. */
    private static void print(ObjectNode line) {
        ObjectWriter ascii = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);
        System.err.println(Uncheck.apply(ascii::writeValueAsString, line));
    }
}
