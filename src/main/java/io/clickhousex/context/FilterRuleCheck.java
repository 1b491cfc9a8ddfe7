package io.clickhousex.context;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Lambda;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.context.folder.ContextFolder;
import io.clickhousex.context.folder.FilterRule;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Quotes a team's rule to a query that reads its table, and neither filters nor groups by its columns. */
record FilterRuleCheck(ContextFolder folder) implements Check {
    private record ScannedColumn(int scan, String name) {}

    @Override
    public String subject() {
        return "the team's rules";
    }

    @Override
    public int maxNotes() {
        return 3;
    }

    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.reached().tables().stream()
                .anyMatch(table -> rulesOn(table).findAny().isPresent());
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        if (query.treeIfAny().isEmpty()) {
            // Without a tree, any mention of a column has to count.
            Set<String> names = query.reached().texts().stream()
                    .flatMap(tokens -> IntStream.range(0, tokens.size())
                            .filter(tokens::isName)
                            .mapToObj(tokens::value))
                    .collect(toSet());
            return query.reached().tables().stream().flatMap(table -> note(table, names::contains).stream());
        }
        QueryTree tree = query.tree();
        Set<ScannedColumn> heeded = tree.selects()
                .flatMap(FilterRuleCheck::distinctions)
                .flatMap(value -> columnsOf(tree, value))
                .collect(toSet());
        return tree.all(TableScan.class)
                .flatMap(scan -> tree
                        .tableOf(scan)
                        .flatMap(table -> note(table, column -> heeded.contains(new ScannedColumn(scan.id(), column))))
                        .stream());
    }

    private Optional<Note> note(TableInfo table, Predicate<String> isHeeded) {
        Set<String> columns =
                table.columns().stream().map(TableInfo.Column::name).collect(toSet());
        List<String> ignored = rulesOn(table)
                .filter(rule -> rule.demands(columns).stream()
                        .anyMatch(demand -> demand.stream().noneMatch(isHeeded)))
                .map(rule -> ("`" + NoteText.brief(rule.condition(), 300) + "`. " + NoteText.brief(rule.reason(), 300))
                        .strip())
                .distinct()
                .toList();
        return ignored.isEmpty()
                ? Optional.empty()
                : Optional.of(Note.possible("This reads " + NoteText.table(table.name()) + " without the team's filter "
                        + String.join(" Also without ", ignored)));
    }

    /** A Distributed table has the rules of the table that holds its rows. */
    private Stream<FilterRule> rulesOn(TableInfo table) {
        TableName name = table.name();
        Optional<TableName> storage = table.storage();
        return folder.sections().stream()
                .filter(section -> !section.rules().isEmpty()
                        && (section.isAbout(name)
                                || storage.filter(section::isAbout).isPresent()))
                .flatMap(section -> section.rules().stream());
    }

    /** The values by which a select keeps rows or sets them apart. */
    private static Stream<Expression> distinctions(Select select) {
        Stream<Expression> clauses = Stream.of(
                        select.filters(),
                        select.having(),
                        select.qualify(),
                        select.grouping().keys(),
                        select.limitBy().by(),
                        select.isDistinct() ? select.projection() : List.<Expression>of())
                .flatMap(List::stream);
        Stream<Expression> joins =
                select.from().joins().filter(Join.class::isInstance).flatMap(join -> join.expressions().stream());
        // A test inside an aggregate, as in sumIf or sum(CASE …), filters that aggregate.
        Stream<Expression> inAggregates = select.calls()
                .filter(Expression::spansRows)
                .flatMap(call -> Stream.concat(
                        call.condition().stream(),
                        call.arguments().stream()
                                .flatMap(Expression::walk)
                                .filter(part -> Comparison.of(part).isPresent()
                                        || part.calls("if|multiIf|caseWithExpression|not|is(Not)?Null"))));
        return Stream.of(clauses, joins, inAggregates).flatMap(Function.identity());
    }

    /** Through subqueries, views and ALIAS columns. */
    private static Stream<ScannedColumn> columnsOf(QueryTree tree, Expression value) {
        return value.walk().flatMap(part -> {
            if (part instanceof Lambda lambda) {
                return columnsOf(tree, lambda.body());
            }
            if (!(part instanceof ColumnRef column)) {
                return Stream.empty();
            }
            Stream<ScannedColumn> behind = Stream.concat(
                            tree.definitions(column).stream(), column.definition().stream())
                    .flatMap(definition -> columnsOf(tree, definition));
            return Stream.concat(
                    Stream.of(column.name(), StringUtils.substringBefore(column.name(), '.'))
                            .map(name -> new ScannedColumn(column.source(), name)),
                    behind);
        });
    }
}
