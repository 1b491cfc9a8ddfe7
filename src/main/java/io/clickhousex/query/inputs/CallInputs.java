package io.clickhousex.query.inputs;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.query.CheckedResult;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The inputs of one call, each read whole before the call's own statement is sent. Closing removes their files. */
public final class CallInputs implements AutoCloseable {
    private final Gateways gateways;
    private final Gateway target;
    private final CallContext context;
    private final Map<String, ? extends @Nullable Object> parameters;
    private final List<InputSpool> spools = new ArrayList<>();
    private final List<InputTable> tables = new ArrayList<>();

    /** Every input is given the call's parameters. */
    public CallInputs(
            Gateways gateways,
            Gateway target,
            CallContext context,
            Map<String, ? extends @Nullable Object> parameters) {
        this.gateways = gateways;
        this.target = target;
        this.context = context;
        this.parameters = parameters;
    }

    /**
     * Reads the inputs of a statement, once it and they are known to be allowed.
     *
     * @param entries the argument, as the caller gave it
     */
    public List<InputTable> read(List<?> entries, String sql, Optional<String> database, boolean isWrite) {
        List<InputRequest> requests = InputRequest.all(entries);
        if (context.connection().address().isPresent()) {
            throw new UserException(
                    "This call cannot take inputs: a plugin chose its host, which would stand for every profile's.");
        }
        try (GatewayCall call = target.begin(context, ProfileSettings.QUERY_TIMEOUT, database)) {
            Statement statement = isWrite
                    ? Guard.write(sql, parameters, call::maxQueryBytes)
                    : ReadPipeline.explainingRefusal(call, sql, () -> Guard.read(sql, parameters, new Catalog(call)));
            for (InputRequest request : requests) {
                requireShared(request);
                InputUse.require(statement, request);
            }
        }
        for (InputRequest request : requests) {
            try {
                tables.add(read(request));
            } catch (UserException failure) {
                throw failure.after(request.label() + " failed, so the statement was not run.");
            }
        }
        // This stands until the end where the login gives no figures.
        context.progress().accept("Running with the inputs");
        return List.copyOf(tables);
    }

    @Override
    public void close() {
        spools.forEach(InputSpool::close);
    }

    private void requireShared(InputRequest request) {
        Profile source = gateways.of(Optional.of(request.profile())).profile();
        String taker = target.profile().name();
        if (!source.name().equals(taker) && !source.sharesWith().contains(taker)) {
            throw new UserException(request.label() + " is refused: the share_with of profile '" + source.name()
                    + "' does not list '" + taker + "'"
                    + (target.profile().sharesWith().contains(source.name())
                            ? ". Swap them: run the statement on '" + source.name() + "', with an input from '" + taker
                                    + "'."
                            : ". Only the user can add it."));
        }
    }

    private InputTable read(InputRequest request) {
        Gateway source = gateways.of(Optional.of(request.profile()), context);
        context.progress().accept("Reading input " + request.name());
        try (GatewayCall call = source.begin(context, ProfileSettings.SNAPSHOT_TIMEOUT, Optional.empty())) {
            ReadPipeline pipeline = ReadPipeline.admit(call, request.sql(), parameters);
            context.audit().tookInput(source.profile().name());
            InputSpool spool = newSpool(source.profile());
            CheckedResult<InputTable> result = pipeline.spool(read -> spool.fill(call, read, request));
            List<String> notes = new ArrayList<>(result.notes());
            if (result.written().rows().bytes() == 0) {
                notes.add("It has no rows.");
            }
            return result.written()
                    .noting(notes.stream()
                            .map(note -> request.label() + ": " + note)
                            .toList());
        }
    }

    /** The giver limits each input, and the taker all together, since its server holds them in memory. */
    private InputSpool newSpool(Profile source) {
        long room = target.profile().get(ProfileSettings.INPUT_MAX_BYTES)
                - tables.stream().mapToLong(table -> table.rows().bytes()).sum();
        long given = source.get(ProfileSettings.INPUT_MAX_BYTES);
        Profile stricter = given <= room ? source : target.profile();
        InputSpool spool = new InputSpool(
                Math.min(given, room),
                (given <= room || tables.isEmpty() ? "It is" : "The inputs together are")
                        + " over the input_max_bytes of profile '" + stricter.name() + "', "
                        + CompactText.bytes(stricter.get(ProfileSettings.INPUT_MAX_BYTES))
                        + ". Select fewer rows or columns, or aggregate.");
        spools.add(spool);
        return spool;
    }
}
