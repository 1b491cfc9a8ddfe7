package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.QueryTreeLoader;
import io.clickhousex.advice.tree.ReachedTables;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Analyses logged selects without running them. Their text is anyone's, so it is admitted as a caller's would be. */
record ShapeReader(ReviewedTable table) {
    /** One use of the table in a query. */
    private record TableUse(List<RowCondition> conditions, List<String> groupedBy, boolean isFinal) {}

    QueryShape read(GatewayCall call, Duration time, int number, CatalogRow logged) {
        List<String> columns = LoggedQueries.columns(table, logged);
        List<FilteredRead> reads = new ArrayList<>();
        List<TableUse> uses = List.of();
        for (JsonNode example :
                logged.json().path("examples").valueStream().distinct().toList()) {
            try (GatewayCall there =
                    call.within(time, Optional.of(example.path(0).asText()))) {
                uses = uses(tree(there, example.path(1).asText()));
                TableUse use = uses.get(0);
                reads.add(FilteredRead.of(
                        there,
                        "SELECT "
                                + (columns.isEmpty()
                                        ? "1"
                                        : columns.stream()
                                                .map(SqlQuoting::identifier)
                                                .collect(joining(", ")))
                                + " FROM " + table.name() + (use.isFinal ? " FINAL" : ""),
                        use.conditions));
            }
        }
        return new QueryShape(
                number, logged, columns, reads, uses.get(0).groupedBy, uses.get(0).isFinal, uses.size() == 1);
    }

    private static QueryTree tree(GatewayCall call, String logged) {
        Catalog catalog = new Catalog(call);
        ReadStatement select = Guard.select(DdlReader.withoutSettings(logged), Map.of(), catalog);
        ScanBudget.admitPlanning(call, select);
        return QueryTreeLoader.load(
                call, select, new ReachedTables(catalog, Tokens.of(select.text(), select.parameters())));
    }

    /** The most filtered comes first. */
    private List<TableUse> uses(QueryTree tree) {
        List<TableUse> uses = tree.all(TableScan.class)
                .filter(scan -> table.names().contains(scan.name()))
                .map(scan -> use(tree, scan))
                .sorted(Comparator.comparingInt(use -> -use.conditions.size()))
                .toList();
        if (uses.isEmpty()) {
            throw new UserException("The select reads the table through another.");
        }
        return uses;
    }

    private static TableUse use(QueryTree tree, TableScan scan) {
        Function<Expression, String> writer = value -> unqualified(new SqlWriter(tree).of(value), "t" + scan.id());
        List<Select> selects = tree.selects()
                .filter(select -> passesFilters(select.from(), scan))
                .toList();
        Function<Function<Select, List<Expression>>, Stream<Expression>> own = clause -> selects.stream()
                .flatMap(select -> clause.apply(select).stream())
                .map(value -> stored(tree, value))
                .filter(value -> !value.spansRows()
                        && value.find(Subquery.class).findAny().isEmpty()
                        && tree.onlySource(value).filter(scan::equals).isPresent())
                .distinct();
        return new TableUse(
                own.apply(Select::filters)
                        .map(condition -> RowCondition.of(condition, writer))
                        .toList(),
                own.apply(select -> select.grouping().keys()).map(writer).toList(),
                scan.isFinal());
    }

    /** The engine moves a filter into views and subqueries, but not past a LIMIT or a window. */
    private static boolean passesFilters(Relation source, TableScan scan) {
        boolean stops = source instanceof Select select
                && (select.limit().count().isPresent()
                        || select.limitBy().count().isPresent()
                        || select.calls().anyMatch(call -> call.window().isPresent()));
        return source.equals(scan)
                || (!stops && source.inputs().stream().anyMatch(input -> passesFilters(input, scan)));
    }

    /** In terms of the columns that tables store. */
    private static Expression stored(QueryTree tree, Expression value) {
        return value.transform(part -> {
            Expression origin =
                    part instanceof ColumnRef column ? column.definition().orElseGet(() -> tree.origin(part)) : part;
            return origin.equals(part) ? part : stored(tree, origin);
        });
    }

    private static String unqualified(String sql, String alias) {
        Tokens tokens = Tokens.of(sql, Map.of());
        StringBuilder text = new StringBuilder(sql);
        for (int i = tokens.size() - 1; i >= 0; i--) {
            if (tokens.is(i, alias) && tokens.is(i + 1, '.')) {
                text.replace(tokens.start(i), tokens.end(i + 2), SqlQuoting.name(tokens.value(i + 2)));
            }
        }
        return text.toString();
    }
}
