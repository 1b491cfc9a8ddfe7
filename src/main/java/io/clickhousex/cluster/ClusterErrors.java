package io.clickhousex.cluster;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.ReadTimeout;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words the errors that come from another node than the one that was asked. */
public record ClusterErrors(GatewayCall call) {
    private static final int SOCKET_TIMEOUT = 209;
    private static final int NETWORK_ERROR = 210;
    private static final int ALL_CONNECTION_TRIES_FAILED = 279;
    private static final String NO_USE_NARROWING =
            " A narrower query will not help: tell the user, or try again later.";
    private static final Pattern UNKNOWN_CLUSTER = Pattern.compile("^Requested cluster '.{0,200}?' not found");
    private static final Pattern NO_TABLE = Pattern.compile("There is no table \\S+ on server");

    /** What each try repeats, and the path of a queued file, which can hold a password. */
    private static final Pattern NOISE = Pattern.compile(
            "Code: \\d+\\. DB::\\w*Exception: |All connection tries failed\\. Log:|, local address: [^,)]*|\\.? \\([A-Z_]+\\)| \\(version .*|:? While (?:executing|sending).*");

    /** The distinct reasons in an error that lists every try to reach a node. */
    public static String condensed(String error) {
        return CompactText.prose(
                error.lines()
                        .map(line -> NOISE.matcher(line).replaceAll("").strip())
                        .filter(line -> line.length() > 1)
                        .distinct()
                        .collect(joining("; ")),
                300);
    }

    /** Empty for an error that has nothing to do with other nodes. */
    public Optional<String> explain(int code, String text) {
        Matcher unknown = UNKNOWN_CLUSTER.matcher(text);
        if (unknown.find()) {
            return ClusterLayout.of(call).map(layout -> unknown.group() + ". " + layout.listing());
        }
        if (!List.of(ALL_CONNECTION_TRIES_FAILED, NETWORK_ERROR, SOCKET_TIMEOUT).contains(code)) {
            return Optional.empty();
        }
        Optional<ClusterLayout> layout = ClusterLayout.of(call);
        List<ClusterNode> named = layout.stream()
                .flatMap(known -> Stream.concat(known.chosen().stream(), known.clusters().orElse(List.of()).stream()))
                .map(cluster -> cluster.nodes().stream()
                        .filter(node -> node.isNamedIn(text))
                        .toList())
                .filter(nodes -> !nodes.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (NO_TABLE.matcher(text).find()) {
            return Optional.of("The servers differ. " + condensed(text)
                    + ". Create the table there too, as CREATE TABLE … ON CLUSTER does.");
        }
        if (named.isEmpty() && code != ALL_CONNECTION_TRIES_FAILED) {
            return Optional.empty();
        }
        String shard = named.isEmpty()
                ? "A shard"
                : "Shard " + named.get(0).shard() + " of cluster "
                        + named.get(0).cluster();
        return Optional.of(shard + " is down: " + condensed(text) + "." + NO_USE_NARROWING);
    }

    /**
     * Says so if a frozen shard is why a read timed out.
     *
     * @param tables the tables that the read named, among which only the Distributed ones count
     */
    public Optional<String> explainTimeout(List<TableName> tables) {
        return ClusterLayout.of(call)
                .flatMap(layout -> {
                    Optional<DistributedTable> table = layout.distributed().stream()
                            .filter(candidate -> tables.contains(candidate.name()))
                            .findFirst();
                    Optional<NamedCluster> cluster =
                            table.flatMap(read -> layout.named(read.cluster())).or(layout::chosen);
                    Optional<RollCall> rollCall = cluster.filter(known -> table.isEmpty() || RollCall.maySkip(call))
                            .map(known -> RollCall.of(call, known))
                            .filter(asked -> !asked.wasDenied());
                    if (rollCall.isPresent()) {
                        return rollCall.get().failure().isPresent()
                                ? rollCall.get().problems().stream().findFirst()
                                : rollCall.get().silentShards().stream()
                                        .findFirst()
                                        .map(node -> "Shard " + node.shard() + " of cluster " + node.cluster()
                                                + " does not answer at " + node.address() + ".");
                    }
                    return table.filter(this::isSilent)
                            .map(silent -> "A shard of " + silent.name() + " does not answer"
                                    + cluster.map(known -> ": " + known.suspects())
                                            .orElse("") + ".");
                })
                .map(cause -> cause + NO_USE_NARROWING);
    }

    /** A read of no rows needs no grant beyond the table's, and still has to reach every shard. */
    private boolean isSilent(DistributedTable table) {
        try (GatewayCall brief = call.within(RollCall.TIME_WITHOUT_SKIPPING)) {
            brief.rows(Guard.internal(
                    "SELECT count() FROM {database:Identifier}.{table:Identifier} WHERE 0",
                    table.name().parameters()));
            return false;
        } catch (UserException failure) {
            return failure instanceof ReadTimeout
                    || (failure instanceof QueryFailure reported && reported.code() == ALL_CONNECTION_TRIES_FAILED);
        }
    }
}
