package io.clickhousex.status;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.cluster.ClusterLayout;
import io.clickhousex.cluster.NamedCluster;
import io.clickhousex.cluster.RollCall;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.UserException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The nodes that one report covers: all that answer, or else the one that was asked. */
final class StatusScope {
    private static final Duration CLUSTER_TIME = Duration.ofSeconds(15);
    private static final Duration REFUSAL_TIME = Duration.ofSeconds(1);
    static final int MAX_CASES = 100;
    private static final int MAX_NAMED_NODES = 3;
    private static final String COUNTED = "SELECT *, count() OVER () AS total FROM (%s) LIMIT " + MAX_CASES;

    private final GatewayCall call;
    private final String systemDatabase;
    private final int hours;

    /** Empty for a server that stands alone, of which a report names no node. */
    private final Optional<ClusterLayout> layout;

    private final Optional<CompletableFuture<RollCall>> rollCall;
    private final Optional<NamedCluster> covered;

    /** The lines on the worst cases, and how many more there are. */
    record Cases(List<String> lines, long unlisted) {}

    StatusScope(GatewayCall call, String systemDatabase, int hours) {
        this.hours = hours;
        this.call = call;
        this.systemDatabase = systemDatabase;
        layout = ClusterLayout.of(call).filter(ClusterLayout::hasOtherNodes);
        rollCall = layout.flatMap(ClusterLayout::chosen).map(cluster -> inThread(() -> RollCall.of(call, cluster)));
        covered = rollCall.filter(this::mayGoOn).flatMap(any -> layout).flatMap(ClusterLayout::chosen);
    }

    /** A roll call that is slow waits for a frozen node. The checks do the same meanwhile, if they can go past it. */
    private boolean mayGoOn(CompletableFuture<RollCall> asking) {
        CompletableFuture<Boolean> worked =
                asking.thenApply(done -> done.failure().isEmpty());
        return (RollCall.maySkip(call)
                        ? worked.completeOnTimeout(true, REFUSAL_TIME.toMillis(), TimeUnit.MILLISECONDS)
                        : worked)
                .join();
    }

    List<HealthCheck> checks() {
        return Stream.concat(
                        (layout.isPresent() ? HealthCheck.IN_CLUSTER : HealthCheck.ALL).stream(),
                        PipelineChecks.ALL.stream())
                .toList();
    }

    /** Across a cluster all checks run at once, so that a frozen node is waited for only once. */
    <T> Supplier<T> start(Supplier<T> check) {
        if (covered.isEmpty()) {
            return check;
        }
        CompletableFuture<T> running = inThread(check);
        return () -> {
            try {
                return running.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof UserException failure ? failure : e;
            }
        };
    }

    private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(
                work, task -> DaemonThreads.named("status").newThread(task).start());
    }

    Cases cases(HealthCheck check) {
        if (covered.isEmpty() || check.equals(HealthCheck.DDL)) {
            List<CatalogRow> rows = ask(COUNTED.formatted(check.select().formatted(own(check.table()), "toUInt32(0)")));
            List<String> lines = rows.stream().map(check.wording()).toList();
            return new Cases(check.equals(HealthCheck.DDL) ? lines : onThisNode(lines), unlisted(rows));
        }
        List<CatalogRow> rows =
                ask(COUNTED.formatted(check.select().formatted(ofAllNodes(check.table()), "_shard_num")));
        // Replicas often share a problem.
        Map<String, List<Long>> nodes = rows.stream()
                .collect(groupingBy(
                        check.wording(),
                        LinkedHashMap::new,
                        Collectors.mapping(row -> row.number("node"), Collectors.toList())));
        return new Cases(
                nodes.entrySet().stream()
                        .map(line -> "On " + names(covered.get(), line.getValue()) + ": " + line.getKey())
                        .toList(),
                unlisted(rows));
    }

    private static long unlisted(List<CatalogRow> rows) {
        return rows.isEmpty() ? 0 : rows.get(0).number("total") - rows.size();
    }

    static String names(NamedCluster cluster, List<Long> nodes) {
        return nodes.stream().sorted().limit(MAX_NAMED_NODES).map(cluster::node).collect(joining(", "))
                + (nodes.size() > MAX_NAMED_NODES ? " and " + (nodes.size() - MAX_NAMED_NODES) + " more" : "");
    }

    List<String> onThisNode(List<String> lines) {
        return lines.stream()
                .map(line -> layout.map(known -> "On " + known.node() + ": ").orElse("") + line)
                .toList();
    }

    boolean coversCluster() {
        return covered.isPresent();
    }

    /** Runs a select on the rows that all covered nodes have in one system table. */
    List<CatalogRow> pooled(String select, String table) {
        return ask(select.formatted(covered.isPresent() ? ofAllNodes(table) : own(table)));
    }

    private static String own(String table) {
        return "{system:Identifier}." + table;
    }

    /** A {@code view} would not do: ClickHouse notices a frozen node only when it asks that node about a table. */
    private static String ofAllNodes(String table) {
        return "clusterAllReplicas({cluster:String}, {system:String}, '" + table + "')";
    }

    /** Empty unless a cluster is covered. */
    Optional<Supplier<Cases>> startComparingTables() {
        return covered.map(cluster -> start(() -> new TableDifferences(cluster, layout.orElseThrow())
                .find(this::ask, () -> rollCall.orElseThrow().join())));
    }

    private List<CatalogRow> ask(String select) {
        if (covered.isEmpty()) {
            return CatalogRow.all(call, select, Map.of("system", systemDatabase, "hours", hours));
        }
        try (GatewayCall brief = call.within(CLUSTER_TIME)) {
            return RollCall.ask(
                    brief,
                    select,
                    Map.of(
                            "system",
                            systemDatabase,
                            "hours",
                            hours,
                            "cluster",
                            covered.get().name()));
        }
    }

    List<String> deadNodes() {
        return rollCall.map(asked -> asked.join().problems()).orElse(List.of());
    }

    /** The empty string unless a cluster is covered. */
    String coverage() {
        return covered.flatMap(any -> rollCall)
                .map(CompletableFuture::join)
                .map(done -> done.cluster()
                        + (done.failure().isPresent()
                                ? ""
                                : done.silent().isEmpty()
                                        ? ", all answering"
                                        : ", " + done.silent().size() + " not answering and so not checked"))
                .orElse("");
    }

    /** Says that other nodes were left out, and why. */
    Optional<String> caveat() {
        return layout.filter(any -> covered.isEmpty())
                .map(known -> "This is the view of one node, " + known.node() + ": "
                        + rollCall.map(CompletableFuture::join)
                                .map(StatusScope::whyNotAll)
                                .orElseGet(known::whyNoneIsChosen));
    }

    private static String whyNotAll(RollCall failed) {
        if (failed.wasDenied()) {
            return "the login may not use clusterAllReplicas. The doctor command lists the grants that the whole cluster needs.";
        }
        return failed.problems().isEmpty()
                ? CompactText.cause(failed.failure().orElseThrow())
                : "the login may not set skip_unavailable_shards to ask the others while one is down.";
    }
}
