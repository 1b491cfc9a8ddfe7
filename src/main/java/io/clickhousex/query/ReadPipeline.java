package io.clickhousex.query;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckRunner;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.ResultSample;
import io.clickhousex.advice.check.values.AggregateStateMask;
import io.clickhousex.advice.check.values.MisreadFileCheck;
import io.clickhousex.advice.errors.ErrorExplainer;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.advice.tree.ReachedTables;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.files.IntendedReading;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.ReadTimeout;
import io.clickhousex.cluster.ClusterErrors;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.results.RowSource;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.UsageWarnings;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.UnknownWord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one path of a caller's read: guard, scan budget, run, check, and help with an error. */
public final class ReadPipeline {
    /** For the catalogue, the query tree and the files, beyond the time of the probes. */
    private static final Duration LOOKUP_TIME = Duration.ofSeconds(2);

    private static final Duration ROLL_CALL_TIME = Duration.ofSeconds(10);
    private static final long SAMPLED_INPUT_BYTES = 1 << 20;

    private final GatewayCall call;
    private final ReadStatement statement;
    private final List<String> usageNotes;

    private ReadPipeline(GatewayCall call, ReadStatement admitted, List<String> usageNotes) {
        this.call = call;
        this.statement = IntendedReading.of(call, admitted);
        this.usageNotes = usageNotes;
    }

    /** Its files are already read as they were meant. */
    private ReadPipeline(ReadPipeline inner, ReadStatement outer) {
        call = inner.call;
        statement = outer;
        usageNotes = List.of();
    }

    /** Throws a {@link UserException} if the guard refuses the text. */
    public static ReadPipeline admit(GatewayCall call, String sql, Map<String, ? extends @Nullable Object> parameters) {
        return admit(call, sql, parameters, List.of());
    }

    /** The same for a read of these temporary tables. */
    public static ReadPipeline admit(
            GatewayCall call, String sql, Map<String, ? extends @Nullable Object> parameters, List<InputTable> inputs) {
        return new ReadPipeline(
                call,
                explainingRefusal(call, sql, () -> Guard.read(sql, parameters, new Catalog(call)))
                        .with(inputs),
                UsageWarnings.inRead(sql, parameters.keySet()));
    }

    /** Asks the guard. If it refuses the SQL of another database, the refusal says what to write instead. */
    public static ReadStatement explainingRefusal(GatewayCall call, String sql, Supplier<ReadStatement> guard) {
        try {
            return guard.get();
        } catch (UnknownWord refusal) {
            try (GatewayCall brief = briefCall(call)) {
                throw new ErrorExplainer(new Catalog(brief)).explain(sql, refusal);
            }
        }
    }

    /** For a tool that had to ask the guard in a way of its own. */
    public static ReadPipeline of(GatewayCall call, ReadStatement admitted) {
        return new ReadPipeline(call, admitted, List.of());
    }

    public ReadStatement statement() {
        return statement;
    }

    /** Has the writer run the read, and checks what it got. */
    public <T> CheckedResult<T> run(ResultForm form, Function<RowSource, T> writer) {
        SampledRead read = explainingErrors(() -> new SampledRead(ScanBudget.admit(call, statement), form));
        T written = explainingErrors(() -> writer.apply(read));
        return new CheckedResult<>(
                written,
                Stream.concat(
                                notes(StandardChecks.of(call, statement, form), read.sample).stream(),
                                usageNotes.stream())
                        .toList());
    }

    /** Has the spooler make an input of the read. The checks see its first rows, where they can be had again cheaply. */
    public CheckedResult<InputTable> spool(Function<ReadStatement, InputTable> spooler) {
        InputTable table = explainingErrors(() -> spooler.apply(ScanBudget.admit(call, statement)));
        Optional<ResultSample> sample = table.rows().bytes() > SAMPLED_INPUT_BYTES
                ? Optional.empty()
                : BestEffort.quietly(() -> Optional.of(ResultSample.of(
                        DiscardingSink.ROWS, sink -> call.readAside(table.selectAll(), Long.MAX_VALUE, sink))));
        return new CheckedResult<>(
                table,
                Stream.of(
                                notes(StandardChecks.of(call, statement, ResultForm.INPUT), sample),
                                usageNotes,
                                table.notes())
                        .flatMap(List::stream)
                        .toList());
    }

    /** The columns of a select, without running it. */
    public List<ResultColumn> columns() {
        return explainingErrors(() -> call.rows(ScanBudget.admit(call, statement.describe()))).stream()
                .map(row -> new ResultColumn(row.get(0), row.get(1)))
                .toList();
    }

    /** For a select of ours that holds this one's text. It passes the guard again, and has the caller's settings. */
    public ReadPipeline around(String sql, Map<String, ? extends @Nullable Object> parameters) {
        return new ReadPipeline(this, Guard.around(statement, sql, parameters, new Catalog(call)));
    }

    /** Runs a select that {@link #around} made. The checks belong to the caller's own. */
    public ReadOutcome readUnchecked(RowSink sink) {
        return explainingErrors(() -> call.read(ScanBudget.admit(call, statement), Long.MAX_VALUE, sink));
    }

    /** The notes that need no result. */
    public List<String> notesWithoutRunning() {
        return notes(StandardChecks.of(call, statement, ResultForm.SHOWN), Optional.empty());
    }

    /** Only those on files that the engine misreads. */
    public List<String> notesOnFiles() {
        return notes(List.of(new MisreadFileCheck()), Optional.empty());
    }

    /** Does the work. If the server rejects the statement, its error is cut to the cause and given a mend. */
    public <T> T explainingErrors(Supplier<T> work) {
        try {
            return work.get();
        } catch (ReadTimeout timeout) {
            throw frozenShard().map(timeout.fault()::before).orElse(timeout);
        } catch (QueryFailure failure) {
            if (!call.profile().allowsFreeSql()) {
                throw new UserException(failure.withoutValues().serverText());
            }
            if (failure.code() == ErrorCodes.TIMEOUT_EXCEEDED) {
                throw frozenShard()
                        .map(cause -> new UserException("Timed out. " + cause))
                        .orElse(failure);
            }
            try (GatewayCall brief = briefCall(call)) {
                throw new ErrorExplainer(new Catalog(brief)).explain(statement, failure);
            }
        }
    }

    private static GatewayCall briefCall(GatewayCall call) {
        return call.within(LOOKUP_TIME.plus(call.profile().timeout(ProfileSettings.PROBE_TIMEOUT)));
    }

    private Optional<String> frozenShard() {
        try (GatewayCall later = call.forExactly(ROLL_CALL_TIME);
                GatewayCall brief = later.within(LOOKUP_TIME)) {
            ReachedTables reached =
                    new ReachedTables(new Catalog(brief), Tokens.of(statement.text(), statement.parameters()));
            List<TableName> distributed = reached.tables().stream()
                    .filter(table -> table.engine().equals("Distributed"))
                    .map(TableInfo::name)
                    .toList();
            return distributed.isEmpty() && reached.functions().stream().noneMatch(name -> name.startsWith("cluster"))
                    ? Optional.empty()
                    : new ClusterErrors(later).explainTimeout(distributed);
        }
    }

    private List<String> notes(List<Check> checks, Optional<ResultSample> result) {
        try (GatewayCall brief = briefCall(call)) {
            return Stream.concat(
                            CheckRunner.notes(checks, new CheckedQuery(brief, statement, result)).stream()
                                    .map(statement::inCallersWords),
                            statement.inputNotes().stream())
                    .toList();
        }
    }

    private final class SampledRead implements RowSource {
        private final ReadStatement budgeted;
        private final ResultForm form;
        private Optional<ResultSample> sample = Optional.empty();

        SampledRead(ReadStatement budgeted, ResultForm form) {
            this.budgeted = budgeted;
            this.form = form;
        }

        @Override
        public ReadStatement statement() {
            return budgeted;
        }

        @Override
        public ReadOutcome read(long maxRows, RowSink sink) {
            RowSink shown = form == ResultForm.SHOWN ? new AggregateStateMask(sink) : sink;
            sample = Optional.of(ResultSample.of(shown, sampling -> call.read(budgeted, maxRows, sampling)));
            return sample.get().outcome();
        }
    }
}
