package io.clickhousex.clickhouse.login;

import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.QueryExchange;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.settings.AllowedSetting;
import io.clickhousex.sql.settings.SettingAmounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** What becomes of a statement's own settings on one login: each is sent, enforced here, or reported as not applied. */
public final class RequestedSettings {
    private final LoginSettings login;
    private final UnaryOperator<String> inForce;
    private final Map<String, String> sent = new HashMap<>();
    private final List<String> unapplied = new ArrayList<>();
    private Optional<Duration> time = Optional.empty();
    private Optional<Long> rowsToRead = Optional.empty();
    private long resultRows = Long.MAX_VALUE;
    private boolean truncates;
    private boolean wouldRaise;

    /**
     * @param inForce the value that each setting has from the DSN or the login
     * @throws UserException if the query would mean something else than its settings say
     */
    RequestedSettings(Map<String, String> asked, LoginSettings login, UnaryOperator<String> inForce) {
        this.login = login;
        this.inForce = inForce;
        new TreeMap<>(asked)
                .forEach((name, value) -> add(AllowedSetting.named(name).orElseThrow(), value));
    }

    private void add(AllowedSetting setting, String value) {
        String name = setting.key();
        if (setting == AllowedSetting.RESULT_OVERFLOW_MODE) {
            truncates = value.equals("break");
            // The login's own limit then ends in a truncated result too, and not in an error.
            if (truncates && isSet(AllowedSetting.MAX_RESULT_ROWS.key())) {
                send(name, value);
            }
        } else if (setting.kind() == AllowedSetting.Kind.LIMIT) {
            tighten(setting, value);
        } else if (!send(name, value) && !value.equals(inForce.apply(name))) {
            if (setting.kind() == AllowedSetting.Kind.MEANING) {
                throw new UserException(
                        "The login may not change " + name + ", which decides the result, so the query was not run. "
                                + "Remove the setting. " + setting.rewrite(value));
            }
            unapplied.add(name);
        }
    }

    private void tighten(AllowedSetting limit, String value) {
        String name = limit.key();
        double wanted = Double.parseDouble(value);
        if (limit == AllowedSetting.MAX_RESULT_ROWS) {
            // Never sent, since a cap on the server can change a result.
            resultRows = (long) wanted;
        }
        double own = SettingAmounts.parse(inForce.apply(name)).orElse(0);
        if (wanted == 0 || (isSet(name) && wanted >= own)) {
            wouldRaise |= wanted > own
                    && maySend(name, value)
                    && limit != AllowedSetting.TIMEOUT_BEFORE_CHECKING_EXECUTION_SPEED;
            return;
        }
        boolean isSent = limit != AllowedSetting.MAX_RESULT_ROWS && send(name, value);
        if (limit == AllowedSetting.MAX_EXECUTION_TIME) {
            time = Optional.of(Duration.ofMillis(Math.round(wanted * 1000)));
        } else if (limit == AllowedSetting.MAX_ROWS_TO_READ && !isSent) {
            rowsToRead = Optional.of((long) wanted);
        } else if (limit != AllowedSetting.MAX_RESULT_ROWS && !isSent) {
            unapplied.add(name);
        }
    }

    /** A value that we cannot read counts as a limit, so that it is never replaced. */
    private boolean isSet(String limit) {
        String own = inForce.apply(limit);
        return !own.isEmpty() && SettingAmounts.parse(own).orElse(1) > 0;
    }

    private boolean send(String name, String value) {
        boolean allowed = maySend(name, value);
        if (allowed) {
            sent.put(name, value);
        }
        return allowed;
    }

    private boolean maySend(String name, String value) {
        return login.mayChange(name)
                && SettingAmounts.parse(value).stream().allMatch(amount -> login.allowed(name, amount) == amount);
    }

    Map<String, String> sent() {
        return sent;
    }

    /** Names the settings that have no effect. */
    public Optional<String> note() {
        return unapplied.isEmpty()
                ? Optional.empty()
                : Optional.of("Not applied, as the login or the server does not allow it: "
                        + String.join(", ", unapplied) + ".");
    }

    /** Whether a limit is looser than the one in force, which the login itself would be free to raise. */
    public boolean wouldRaise() {
        return wouldRaise;
    }

    /** The statement's {@code max_rows_to_read}, if the engine cannot be asked to enforce it. */
    public Optional<Long> rowsToRead() {
        return rowsToRead;
    }

    public long resultRows() {
        return resultRows;
    }

    Deadline tighten(Deadline deadline) {
        return time.map(own -> deadline.atMost(own, "the query's max_execution_time"))
                .orElse(deadline);
    }

    /** Catches what the estimate missed, as far as the server has counted when it begins to answer. */
    public void requireFewRead(QueryExchange exchange) {
        if (rowsToRead.isPresent() && exchange.summary("read_rows") > rowsToRead.get()) {
            throw new UserException(
                    "The query read more rows than its max_rows_to_read of " + rowsToRead.get() + ". Narrow it.");
        }
    }

    /** For a result that is known to have at least this many rows. */
    public void requireFewReturned(long rows) {
        if (rows > resultRows && !truncates) {
            throw new UserException("The result has more rows than the query's max_result_rows of " + resultRows
                    + ". Add a LIMIT, or result_overflow_mode = 'break'.");
        }
    }
}
