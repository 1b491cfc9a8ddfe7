package io.clickhousex.tools;

import static io.clickhousex.tools.Argument.DATABASE;
import static io.clickhousex.tools.Argument.PARAMETERS;
import static io.clickhousex.tools.Argument.PROFILE;
import static java.util.stream.Collectors.joining;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.clickhouse.WriteOutcome;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Failure;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.Slips;
import io.clickhousex.sql.WriteStatement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one statement of any kind, on a profile that allows writes. */
record RunCommand(Gateways gateways) {
    private static final Argument SQL = Argument.required("sql", Schema.TEXT, "One statement");
    private static final Schema RESULT = Schema.object()
            .required("written_rows", Schema.INTEGER)
            .required("written_bytes", Schema.INTEGER)
            .required("query_id", Schema.TEXT)
            .optional("notes", Schema.listOf(Schema.TEXT));

    boolean isOffered() {
        return !writable().isEmpty();
    }

    Tool tool() {
        return new Tool(
                "run_command",
                "[ClickHouse] Run a write or DDL on a profile with allow_write. Returns no rows.",
                List.of(SQL, PARAMETERS, DATABASE, PROFILE),
                Optional.of(RESULT),
                Tool.Effect.WRITES,
                this::call);
    }

    private Reply call(Arguments arguments, CallContext call) {
        Gateway gateway = gateways.of(arguments.optionalText(PROFILE), call);
        if (!gateway.profile().get(ProfileSettings.ALLOW_WRITE)) {
            throw new Failure("Profile '" + gateway.profile().name() + "' is read-only. These have allow_write: "
                    + writable().stream().map(Profile::name).collect(joining(", ")) + ".");
        }
        Optional<String> database = arguments.optionalName(DATABASE);
        WriteStatement statement =
                Guard.write(arguments.text(SQL), arguments.map(PARAMETERS), () -> gateway.maxQueryBytes(call));
        List<String> notes = new ArrayList<>(
                Slips.inWrite(arguments.text(SQL), arguments.map(PARAMETERS).keySet()));
        // Before the clock starts, since a person may take a while.
        DestructivePolicy.check(gateway.profile(), database, statement, call.confirmation());
        try (Visit visit = gateway.begin(call, ProfileSettings.WRITE_TIMEOUT, database)) {
            WriteOutcome outcome = visit.write(statement);
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("written_rows", outcome.rows());
            fields.put("written_bytes", outcome.bytes());
            fields.put("query_id", outcome.queryId());
            notes.addAll(outcome.notes(statement));
            if (!notes.isEmpty()) {
                fields.put("notes", notes);
            }
            return Reply.of(fields);
        }
    }

    private List<Profile> writable() {
        return gateways.profiles().stream()
                .filter(profile -> profile.get(ProfileSettings.ALLOW_WRITE))
                .toList();
    }
}
