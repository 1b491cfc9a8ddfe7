package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.TableRead.NO_LIMIT;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The reads and joins of a JSON plan. */
final class QueryPlan {
    /** The reads whose rows reach each side whole. The engine holds the right side, which is no join itself, in memory. */
    record Join(List<TableRead> left, List<TableRead> right) {}

    /** What the steps above a read ask of it. */
    private record Demand(long limit, List<ColumnFilter> filters, Set<String> lateColumns) {
        static final Demand ALL = new Demand(NO_LIMIT, List.of(), Set.of());
    }

    /** Steps that hand each row on as it comes, and leave its columns as they are. */
    private static final Set<String> TRANSPARENT = Set.of(
            "Expression",
            "Filter",
            "BuildRuntimeFilter",
            "ReadFromMerge",
            "Union",
            "CreatingSets",
            "DelayedCreatingSets");

    /** Further steps that do not wait for the end of their first input. */
    private static final Set<String> STREAMING =
            Set.of("Limit", "Distinct", "LimitBy", "ArrayJoin", "Join", "FilledJoin", "JoinLazyColumnsStep");

    private static final Set<String> SHRINKING = Set.of(
            "Aggregating", "AggregatingProjection", "MergingAggregated", "Limit", "LimitBy", "Distinct", "CreatingSet");

    private final List<TableRead> reads = new ArrayList<>();
    private final List<Join> joins = new ArrayList<>();
    private final List<TableRead> returned;
    private int joinSteps;
    private boolean mayStopEarly;
    private boolean readsRemotely;

    QueryPlan(String json) {
        returned = walk(Json.tree(json).path(0).path("Plan"), Demand.ALL);
    }

    List<TableRead> reads() {
        return reads;
    }

    List<Join> joins() {
        return joins;
    }

    /** Whether each row of this read becomes a row of the result. */
    boolean returnsRowsOf(TableRead read) {
        return joinSteps == 0 && returned.contains(read);
    }

    /** Whether a LIMIT can end some read, of a table of any kind. */
    boolean mayStopEarly() {
        return mayStopEarly;
    }

    boolean readsRemotely() {
        return readsRemotely;
    }

    /** Returns the reads whose rows come out of this step without being aggregated or limited. */
    private List<TableRead> walk(JsonNode step, Demand demand) {
        String type = step.path("Node Type").asText();
        JsonNode children = step.path("Plans");
        mayStopEarly |= children.isEmpty() && demand.limit != NO_LIMIT;
        readsRemotely |= type.startsWith("ReadFromRemote");
        if (type.equals("ReadFromMergeTree")) {
            TableRead read = read(step, demand);
            reads.add(read);
            return List.of(read);
        }
        List<List<TableRead>> inputs = new ArrayList<>();
        int joinsBeforeLast = joinSteps;
        for (JsonNode child : children) {
            joinsBeforeLast = joinSteps;
            boolean readWhole = !inputs.isEmpty() && type.contains("Join");
            inputs.add(walk(child, readWhole ? Demand.ALL : below(step, type, demand)));
        }
        if (type.equals("Join")
                && inputs.size() == 2
                // The size of a join's result is not known.
                && joinSteps == joinsBeforeLast
                && !step.path("Algorithm").asText().matches(".*(Merge|Direct|Paste).*")) {
            joins.add(new Join(inputs.get(0), inputs.get(1)));
        }
        joinSteps += type.equals("Join") ? 1 : 0;
        return SHRINKING.contains(type)
                ? List.of()
                : inputs.stream().flatMap(List::stream).toList();
    }

    private static Demand below(JsonNode step, String type, Demand demand) {
        boolean transparent = TRANSPARENT.contains(type);
        boolean alreadySorted = type.equals("Sorting") && step.has("Prefix Sort Description");
        long limit = transparent || alreadySorted || STREAMING.contains(type) ? demand.limit : NO_LIMIT;
        if (type.equals("Limit")) {
            double wanted = step.path("Limit").asDouble() + step.path("Offset").asDouble();
            limit = step.path("Reads All Data").asBoolean() ? NO_LIMIT : Math.min(limit, (long) wanted);
        }
        List<ColumnFilter> filters = new ArrayList<>(transparent ? demand.filters : List.of());
        if (type.equals("Filter")) {
            filters.addAll(FilterReader.read(
                    step.path("Expression"), step.path("Filter Column").asText()));
        }
        Set<String> lateColumns = new LinkedHashSet<>(demand.lateColumns);
        step.path("Plans").path(1).path("Lazily read columns").forEach(name -> lateColumns.add(name.asText()));
        return new Demand(limit, filters, lateColumns);
    }

    private static TableRead read(JsonNode step, Demand demand) {
        JsonNode prewhere = step.path("Prewhere info").path("Prewhere filter");
        List<ColumnFilter> filters = new ArrayList<>(FilterReader.read(
                prewhere.path("Prewhere filter expression"),
                prewhere.path("Prewhere filter column").asText()));
        Set<String> columns = new LinkedHashSet<>();
        filters.forEach(filter -> columns.add(filter.column()));
        step.path("Header")
                .forEach(column ->
                        columns.add(FilterReader.plain(column.path("Name").asText())));
        demand.filters.stream()
                .filter(filter -> columns.contains(filter.column()))
                .forEach(filters::add);
        columns.addAll(demand.lateColumns);
        return new TableRead(
                step.path("Description").asText(),
                step.path("Parts").asLong(),
                step.path("Granules").asLong(),
                step.path("Indexes").valueStream().map(IndexStep::of).toList(),
                columns,
                filters,
                demand.limit,
                step.path("FINAL").asBoolean());
    }
}
