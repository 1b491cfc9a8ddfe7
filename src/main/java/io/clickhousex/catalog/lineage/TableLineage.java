package io.clickhousex.catalog.lineage;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where a table's rows go and where they come from, by the definitions that the login can see on this server. */
public final class TableLineage {
    private static final int MOST_STEPS = 12;
    private static final int MOST_TABLES = 500;
    private static final int MOST_DEFINITIONS = 2_000;

    private final Catalog catalog;
    private final LinkReader reader;
    private final Set<String> searched = new HashSet<>();
    private final Map<TableName, TableInfo> definitions = new HashMap<>();
    private final List<LineageLink> links = new ArrayList<>();
    private boolean isWhole = true;

    public TableLineage(Catalog catalog) {
        this.catalog = catalog;
        reader = new LinkReader(catalog);
    }

    /** One link for each table that gets data from this one, the nearest first. */
    public List<LineageLink> downstream(TableName table) {
        return walk(
                table,
                LineageLink::to,
                (name, arrival) -> Stream.concat(
                        from(name).stream(),
                        arrival.filter(LineageLink::isWrite).stream().flatMap(write -> forwarded(name))));
    }

    /** One link for each table from which this one gets data, the nearest first. */
    public List<LineageLink> upstream(TableName table) {
        return walk(table, LineageLink::from, (name, arrival) -> into(name).stream());
    }

    public List<LineageLink> from(TableName table) {
        search(List.of(table));
        return links.stream().filter(link -> link.from().equals(table)).toList();
    }

    public List<LineageLink> into(TableName table) {
        search(List.of(table));
        return links.stream().filter(link -> link.to().equals(table)).toList();
    }

    /** Of a table at either end of a link that was returned. */
    public String kindOf(TableName table) {
        return Optional.ofNullable(definitions.get(table))
                .map(LineageLink::kindOf)
                .orElse("table");
    }

    /** The materialised views that the table feeds, and whose definitions the login may not see. */
    public List<TableName> hiddenViews(TableInfo table) {
        List<TableName> seen = from(table.name()).stream().map(LineageLink::to).toList();
        return table.triggeredViews().stream()
                .filter(view -> !seen.contains(view))
                .toList();
    }

    /** False once a limit has cut an answer short. */
    public boolean isWhole() {
        return isWhole;
    }

    /** Fetches the links of all these tables at once. */
    public void search(List<TableName> tables) {
        List<String> names = tables.stream()
                .map(TableName::name)
                .distinct()
                .filter(name -> !searched.contains(name))
                .toList();
        if (names.isEmpty()) {
            return;
        }
        List<TableInfo> found = catalog.listings().linking(names, MOST_DEFINITIONS);
        isWhole &= found.size() < MOST_DEFINITIONS;
        for (TableInfo owner : found) {
            if (!definitions.containsKey(owner.name())) {
                links.addAll(reader.linksOf(owner));
                definitions.put(owner.name(), owner);
            }
        }
        searched.addAll(names);
    }

    /** What is written to a Distributed or Buffer table ends in the table behind it. */
    private Stream<LineageLink> forwarded(TableName table) {
        return into(table).stream()
                .filter(link -> link.owner().engine().matches("Distributed|Buffer|Alias"))
                .map(link -> new LineageLink(table, link.from(), link.owner()));
    }

    private List<LineageLink> walk(
            TableName start,
            Function<LineageLink, TableName> farEnd,
            BiFunction<TableName, Optional<LineageLink>, Stream<LineageLink>> onward) {
        Map<TableName, LineageLink> reached = new LinkedHashMap<>();
        List<TableName> frontier = List.of(start);
        for (int step = 0; step < MOST_STEPS && !frontier.isEmpty() && reached.size() < MOST_TABLES; step++) {
            search(frontier);
            List<TableName> next = new ArrayList<>();
            for (TableName table : frontier) {
                for (LineageLink link : onward.apply(table, Optional.ofNullable(reached.get(table)))
                        .toList()) {
                    TableName other = farEnd.apply(link);
                    if (!other.equals(start) && reached.putIfAbsent(other, link) == null) {
                        next.add(other);
                    }
                }
            }
            frontier = next;
        }
        isWhole &= frontier.isEmpty();
        return List.copyOf(reached.values());
    }
}
