package io.clickhousex.advice.change;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Whether the mutation of a DELETE or an UPDATE that was just sent is done.
 *
 * @param isDone empty if that is not known
 */
public record MutationProgress(Optional<Boolean> isDone, List<String> notes) {
    public static final MutationProgress NONE = new MutationProgress(Optional.empty(), List.of());

    private static final Duration LOOKUP_TIME = Duration.ofSeconds(3);

    /** The server waits before each later look, so that a small mutation is reported as done. */
    private static final List<Double> PAUSES = List.of(0.0, 0.05, 0.2, 0.5);

    private static final String MUTATIONS = """
            SELECT count() AS own, countIf(NOT is_done) AS pending, sum(parts_to_do) AS parts,
                maxIf(mutation_id, NOT is_done) AS id, maxIf(latest_fail_reason, NOT is_done) AS reason, any(database) AS home
            FROM %s WHERE database = if({database:String} = '', (SELECT currentDatabase()), {database:String})
                AND table = {table:String} AND create_time >= now() - {seconds:UInt32} AND (SELECT sleep({pause:Float64})) = 0""";

    /** The write was sent this long ago. */
    public static MutationProgress of(GatewayCall call, List<Change.RowEdit> edits, Duration since) {
        if (edits.isEmpty()) {
            return NONE;
        }
        Change.RowEdit edit = edits.get(0);
        try (GatewayCall brief = call.within(LOOKUP_TIME)) {
            Catalog catalog = new Catalog(brief);
            TableName name = edit.target().table();
            Optional<TableInfo> table = catalog.table(name);
            if (table.filter(found -> !found.engine().matches(".*MergeTree|MaterializedView"))
                    .isPresent()) {
                return done();
            }
            TableName stored = table.flatMap(
                            found -> catalog.sourcesOf(found).stream().findFirst())
                    .orElse(name);
            return await(brief, edit, stored, since);
        } catch (UserException failure) {
            return unknown(CompactText.cause(failure));
        }
    }

    private static MutationProgress await(GatewayCall call, Change.RowEdit edit, TableName table, Duration since) {
        String select = MUTATIONS.formatted(edit.target()
                .cluster()
                .map(cluster -> "clusterAllReplicas(" + SqlQuoting.literal(cluster) + ", system.mutations)")
                .orElse("system.mutations"));
        MutationProgress progress = NONE;
        for (double pause : PAUSES) {
            CatalogRow row = CatalogRow.all(
                            call,
                            select,
                            Map.of(
                                    "database",
                                    table.database(),
                                    "table",
                                    table.name(),
                                    "seconds",
                                    since.plus(LOOKUP_TIME).toSeconds() + 1,
                                    "pause",
                                    pause))
                    .get(0);
            if (row.number("own") == 0) {
                // A lightweight change may be written as a patch, which is no mutation.
                return edit.isLightweight() ? done() : unknown("the server that was asked does not list it");
            }
            if (row.number("pending") == 0) {
                return done();
            }
            progress = pending(row, table);
            if (!row.text("reason").isEmpty()) {
                break;
            }
        }
        return progress;
    }

    private static MutationProgress pending(CatalogRow row, TableName table) {
        String which = "WHERE database = %s AND table = %s AND mutation_id = %s"
                .formatted(
                        SqlQuoting.literal(row.text("home")),
                        SqlQuoting.literal(table.name()),
                        SqlQuoting.literal(row.text("id")));
        return new MutationProgress(
                Optional.of(false),
                List.of(
                        row.text("reason").isEmpty()
                                ? "The mutation is not done, with " + CompactText.count(row.number("parts"), "part")
                                        + " to go, so reads may still show the old rows. Follow it with: SELECT is_done FROM system.mutations "
                                        + which
                                : "The mutation fails: " + ChangeFinding.cause(QueryFailure.of(row.text("reason")))
                                        + ". It blocks later ones. End it with: KILL MUTATION " + which));
    }

    private static MutationProgress done() {
        return new MutationProgress(Optional.of(true), List.of());
    }

    private static MutationProgress unknown(String cause) {
        return new MutationProgress(
                Optional.empty(), List.of("Not seen: whether the mutation is done (system.mutations: " + cause + ")."));
    }
}
