package io.clickhousex.query;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.change.ChangeReview;
import io.clickhousex.advice.change.MutationProgress;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.change.ChangeReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A caller's write, with what it would do. */
public record WeighedWrite(WriteStatement statement, ChangeReview review) {
    /** Measures within the profile's time for a query. A statement that no hazard concerns costs no request. */
    public static WeighedWrite of(
            Gateway gateway,
            CallContext context,
            Optional<String> database,
            WriteStatement statement,
            Map<String, ? extends @Nullable Object> parameters) {
        if (!ChangeReader.mayFind(statement.text())) {
            return new WeighedWrite(statement, ChangeReview.NONE);
        }
        try (GatewayCall call = gateway.begin(context, ProfileSettings.QUERY_TIMEOUT, database)) {
            return new WeighedWrite(statement, ChangeReview.of(call, statement, parameters, StandardHazards.ALL));
        }
    }

    /** The operation that makes it destructive, by its words or by its effect. */
    public Optional<String> destructive() {
        return statement.destructive().or(review::harm);
    }

    /** To be asked once the write has been sent, which was this long ago. */
    public MutationProgress progress(GatewayCall call, Duration since) {
        return MutationProgress.of(call, review.edits(), since);
    }

    /** The findings and the progress, for a result that has no keys for them. */
    public List<String> notesAfter(GatewayCall call, Duration since) {
        MutationProgress progress = progress(call, since);
        List<String> notes = new ArrayList<>(review.findings());
        review.matchedRows().filter(rows -> rows == 0).ifPresent(none -> notes.add("No row matched."));
        progress.isDone().filter(Boolean::booleanValue).ifPresent(done -> notes.add("The mutation is done."));
        notes.addAll(progress.notes());
        return notes;
    }

    /** The findings, as the end of a message. */
    public String figures() {
        return review.findings().stream().map(finding -> "\n- " + finding).collect(joining());
    }
}
