package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.login.ParquetTypeSetting;
import io.clickhousex.clickhouse.login.ScanEnforcement;
import io.clickhousex.clickhouse.login.SettingsPlan;
import io.clickhousex.clickhouse.login.SilentLimit;
import io.clickhousex.clickhouse.rows.ByteSink;
import io.clickhousex.clickhouse.rows.ParquetOutcome;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.clickhouse.rows.TsvReader;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryExchange;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.QueryRequest;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.WriteStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A login that the server has accepted, with the settings that it may send. */
record LoginSession(RequestSender sender, RequestSender writer, SettingsPlan plan) {
    /** Only an embedded engine has a second login for writes. */
    LoginSession(RequestSender sender, SettingsPlan plan) {
        this(sender, sender, plan);
    }

    ReadOutcome read(
            ReadStatement statement, Optional<String> database, Deadline callDeadline, long maxRows, RowSink sink) {
        SettingsPlan own = plan.of(statement);
        own.limits().requireFits(statement);
        Deadline deadline = own.tighten(callDeadline);
        TotalsCheck totals = new TotalsCheck(statement, (explain, time) -> text(explain, database, time));
        return send(
                statement,
                database,
                deadline,
                QueryRequest.TSV,
                exchange -> new ResultReader(sender, exchange, totals, deadline).read(sink, maxRows, own));
    }

    ParquetOutcome parquet(ReadStatement statement, Optional<String> database, Deadline callDeadline, ByteSink sink) {
        SettingsPlan own = plan.of(statement);
        own.limits().requireFits(statement);
        Deadline deadline = own.tighten(callDeadline);
        long rows = send(statement, database, deadline, QueryRequest.PARQUET, exchange -> {
            own.limits().requireWhole(exchange);
            return sink.take(exchange.body());
        });
        // The server ends a query quietly at its own deadline, if the login says so.
        deadline.check();
        own.requested().requireFewReturned(rows);
        boolean truncated =
                rows >= own.limits().maxRows() || rows > own.requested().resultRows();
        TotalsCheck totals = new TotalsCheck(statement, (explain, time) -> text(explain, database, time));
        return new ParquetOutcome(rows, truncated, totals.expected(deadline), own.notes());
    }

    /** All of a result in the engine's own binary form, or an error. Returns the notes on it. */
    List<String> whole(ReadStatement statement, Optional<String> database, Deadline callDeadline, ByteSink sink) {
        SettingsPlan own = plan.of(statement);
        own.limits().requireFits(statement);
        Deadline deadline = own.tighten(callDeadline);
        send(statement, database, deadline, QueryRequest.NATIVE, exchange -> {
            own.limits().requireWhole(exchange);
            long rows = exchange.summary("result_rows");
            own.requested().requireFewReturned(rows);
            if (rows >= own.limits().maxRows() || rows > own.requested().resultRows()) {
                throw new UserException(
                        "A row limit of the login or the query cut the result. Select fewer rows, or use another profile.");
            }
            return sink.take(exchange.body());
        });
        // The server ends a query quietly at its own deadline, if the login says so.
        deadline.check();
        return own.notes();
    }

    /** All of a result, or an error. */
    List<List<String>> rows(ReadStatement statement, Optional<String> database, Deadline deadline) {
        TextResult table = new TextResult();
        ReadOutcome outcome = read(statement, database, deadline, Long.MAX_VALUE, table);
        if (outcome.truncated()) {
            throw new UserException("The login is limited to " + outcome.rows()
                    + " rows a result, and this needs more. Simplify it, or use another profile.");
        }
        return table.rows();
    }

    String text(ReadStatement statement, Optional<String> database, Deadline deadline) {
        return rows(statement, database, deadline).stream()
                .map(row -> String.join("\t", row))
                .collect(Collectors.joining("\n"));
    }

    long declare(ReadStatement statement, Optional<String> database, Deadline deadline) {
        return send(statement, database, deadline, "Null", QueryExchange::drain);
    }

    private <T> T send(
            ReadStatement statement,
            Optional<String> database,
            Deadline deadline,
            String format,
            QueryExchange.Reader<T> reader) {
        SettingsPlan own = plan.of(statement);
        ScanEnforcement scan = ScanEnforcement.of(statement, own);
        Map<String, String> settings = new HashMap<>(own.forRead(database, deadline));
        if (format.equals(QueryRequest.PARQUET)) {
            ParquetTypeSetting.addAll(settings, plan.login());
        }
        if (format.equals(QueryRequest.NATIVE) && own.limitsRows()) {
            // Only then does the summary count every row.
            settings.put(QueryRequest.WAIT_FOR_END, "1");
        }
        settings.putAll(scan.settings());
        settings.putAll(statement.session());
        try {
            return sender.read(new QueryRequest(statement, settings, format), deadline, exchange -> {
                scan.requireWhole(exchange);
                own.requested().requireFewRead(exchange);
                return reader.read(exchange);
            });
        } catch (QueryFailure failure) {
            if (failure.code() == ErrorCodes.UNKNOWN_SETTING && plan.hasUnknownInDsn()) {
                throw new UserException(
                        failure.getMessage() + " It is in the profile's DSN; ask the user to remove it.");
            }
            if (failure.code() == ErrorCodes.READONLY && failure.serverText().contains("Cannot execute query")) {
                throw new ReadOnlyRefusal();
            }
            throw scan.explain(failure);
        }
    }

    /** An {@code EXPLAIN} is one block, which {@code break} never cuts. Returns the number of lines. */
    long readPlan(ReadStatement explain, Optional<String> database, Deadline callDeadline, RowSink sink) {
        SettingsPlan own = plan.of(explain);
        own.limits().requireFits(explain);
        Deadline deadline = own.tighten(callDeadline);
        Map<String, String> settings = own.forRead(database, deadline);
        if (plan.login().mayChange(SilentLimit.RESULT_ROWS.mode())) {
            settings.put(SilentLimit.RESULT_ROWS.mode(), "break");
        }
        return sender.read(
                new QueryRequest(explain, settings, QueryRequest.TSV),
                deadline,
                exchange -> new TsvReader(exchange.body()).readAll(sink));
    }

    WriteOutcome write(
            WriteStatement statement, Optional<String> database, Deadline callDeadline, long maxRows, RowSink sink) {
        statement.selectSets(SettingsPlan.PINNED.keySet()).ifPresent(name -> {
            throw new UserException(
                    "The setting " + name + " is refused: the rows could not be read rightly. Remove it.");
        });
        plan.limits().requireFits(statement);
        Deadline deadline = plan.tighten(callDeadline);
        TotalsCheck totals = new TotalsCheck(statement, (explain, time) -> text(explain, database, time));
        return writer.write(
                new QueryRequest(statement, plan.forWriteWithRows(database, deadline), QueryRequest.TSV),
                deadline,
                exchange -> WriteOutcome.of(
                        exchange, new ResultReader(writer, exchange, totals, deadline).readIfAny(sink, maxRows, plan)));
    }

    WriteOutcome write(WriteStatement statement, Optional<String> database, Deadline callDeadline) {
        plan.limits().requireFits(statement);
        Deadline deadline = plan.tighten(callDeadline);
        return writer.write(
                new QueryRequest(statement, plan.forWrite(database, deadline), "Null"), deadline, exchange -> {
                    exchange.drain();
                    return WriteOutcome.of(exchange, Optional.empty());
                });
    }
}
