package io.clickhousex.advice.check.filters;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.check.ResultSample;
import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.tree.QueryTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains an empty or zero result by the one condition that no row of its table meets. */
public final class NothingMatchedCheck implements Check {
    private static final Pattern NOTHING = Pattern.compile("|-?0|-?nan|\\[]|19(70-01-01|69-12-31).*");
    private static final int MOST_SUSPECTS = 5;

    /** All that one select asks of one value. */
    private record Suspect(Relation source, Comparison first, List<Expression> conditions, boolean isAlone) {}

    @Override
    public boolean suspects(CheckedQuery query) {
        ResultSample result = query.result().orElse(null);
        return result != null
                && result.isComplete()
                && !query.isKnownToMislead()
                && (result.rows().isEmpty()
                        || (query.words()
                                        .has(
                                                result.rows().size() == 1
                                                        ? "(count|sum|avg|min|max|uniq|any|median|quantile|arg|group)\\w* \\("
                                                        : "\\w*if|case|join")
                                && hasEmptyColumn(result)))
                && query.words().has("(pre)?where|on|using|\\w*if|case")
                && query.words().namesColumn(type -> true);
    }

    private static boolean hasEmptyColumn(ResultSample result) {
        return result.valuesByColumn().anyMatch(values -> values.stream().allMatch(NOTHING.asMatchPredicate()));
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        List<Suspect> suspects = query.tree()
                .selects()
                .flatMap(select -> suspectsIn(query.tree(), select))
                .sorted(Comparator.comparing(suspect -> !suspect.first().isOfText()))
                .limit(MOST_SUSPECTS)
                .toList();
        Stream<Note> onJoins = query.tree()
                .all(Join.class)
                .filter(join ->
                        join.kind().equals("INNER") && !join.expressions().isEmpty())
                .limit(2)
                .flatMap(join -> explainIfEmpty(query, join).stream());
        Stream<Note> onConditions = suspects.stream()
                .filter(suspect -> isShownByResult(query, suspect)
                        || query.probe(sql ->
                                        "SELECT 1 " + sql.rowsOf(suspect.source(), suspect.conditions()) + " LIMIT 1")
                                .filter(row -> !row.exists())
                                .isPresent())
                .flatMap(suspect -> explain(query, suspect).stream());
        return Stream.concat(onConditions, onJoins);
    }

    /** Where the query asks for just these rows, its own result saves a second scan. */
    private static boolean isShownByResult(CheckedQuery query, Suspect suspect) {
        List<List<@Nullable String>> rows = query.result().orElseThrow().rows();
        return query.tree().root() instanceof Select root
                && root.from().id() == suspect.source().id()
                && root.filters().equals(suspect.conditions())
                && root.having().isEmpty()
                && root.qualify().isEmpty()
                && root.limit().offset().isEmpty()
                && root.limit().count().filter(count -> count.isNumber(0)).isEmpty()
                && (rows.isEmpty()
                        || (root.projection().get(0).calls("count")
                                && root.projection().get(0).arguments().isEmpty()
                                && "0".equals(rows.get(0).get(0))));
    }

    /** A join with a subquery, or of a table with itself, may be a search that rightly finds nothing. */
    private static Optional<Note> explainIfEmpty(CheckedQuery query, Join join) {
        Expression key = join.expressions().get(0);
        if (join.expressions().size() > 1
                || !key.calls("equals")
                || !(join.right() instanceof TableScan)
                || !join.left().sources().allMatch(TableScan.class::isInstance)
                || join.left().label().equals(join.right().label())) {
            return Optional.empty();
        }
        return query.probe(sql -> "SELECT 1 " + sql.rowsOf(join, List.of()) + " LIMIT 1")
                .filter(row -> !row.exists())
                .map(row -> Note.measured("No row of " + join.left().label() + " matches one of "
                        + join.right().label() + " on " + key.shown() + ". Compare the values of both keys."));
    }

    private static Stream<Suspect> suspectsIn(QueryTree tree, Select select) {
        List<Expression> filters = Stream.concat(
                        select.filters().stream(),
                        select.from()
                                .joins()
                                .filter(Join.class::isInstance)
                                .flatMap(join -> join.expressions().stream()))
                .toList();
        Map<Expression, List<Expression>> byValue = new LinkedHashMap<>();
        filters.forEach(filter -> testOf(tree, filter)
                .ifPresent(test -> byValue.computeIfAbsent(test.value(), unused -> new ArrayList<>())
                        .add(filter)));
        // To count the rows out of a range is a usual test of the data, so only text counts inside an aggregate.
        Stream<List<Expression>> counted = select.calls()
                .filter(FunctionCall::isAggregate)
                .flatMap(Expression::walk)
                .filter(part -> testOf(tree, part)
                        .filter(test -> test.isOfText() && test.call().equals(part) && part.calls("equals|in|has"))
                        .isPresent())
                .distinct()
                .map(List::of);
        return Stream.concat(byValue.values().stream(), counted)
                .flatMap(conditions -> testOf(tree, conditions.get(0)).stream()
                        .flatMap(test -> tree.onlySource(test.value()).stream()
                                .map(source -> new Suspect(source, test, conditions, filters.size() == 1))));
    }

    /** A test of a table's own values. One for 0 or '' looks for what is missing, so to find nothing is an answer. */
    private static Optional<Comparison> testOf(QueryTree tree, Expression condition) {
        boolean isOnOneValue = !condition.calls("or")
                || condition.arguments().stream()
                                .map(part -> Comparison.of(part).map(Comparison::value))
                                .distinct()
                                .count()
                        == 1;
        return Comparison.of(condition.calls("or") ? condition.argument(0) : condition)
                .filter(test -> isOnOneValue
                        && !test.constant().isDefault()
                        && !test.call().calls("(global)?not.*")
                        && !test.value().spansRows())
                .filter(test -> test.value()
                        .find(ColumnRef.class)
                        .allMatch(column ->
                                tree.isStored(column) || tree.sourceOf(column).orElse(null) instanceof ArrayJoin));
    }

    private static Optional<Note> explain(CheckedQuery query, Suspect suspect) {
        Comparison test = suspect.first();
        Expression subject = test.subject();
        String table = suspect.source().label();
        String cause = "No row of " + table + " matches "
                + suspect.conditions().stream().map(Expression::shown).limit(2).collect(joining(" AND ")) + ".";
        if (test.constant().literal().equals("NULL")) {
            return Optional.of(Note.measured(cause + " Nothing equals NULL; write IS NULL."));
        }
        Optional<ProbeRow> found = query.probe(sql -> test.isOfText()
                ? NearestValues.select(
                        sql.of(subject),
                        sql.rowsOf(suspect.source(), List.of()),
                        test.constant().texts())
                : "SELECT count(), min(%1$s) AS low, max(%1$s) AS high, low < %2$s AND %2$s < high %3$s"
                        .formatted(
                                sql.of(subject),
                                test.call().calls("equals") ? sql.of(test.constant()) : "low",
                                sql.rowsOf(suspect.source(), List.of())));
        if (found.isEmpty()) {
            return Optional.of(Note.measured(cause));
        }
        ProbeRow row = found.get();
        if (row.number(0) == 0 || row.text(1).isEmpty()) {
            // A subquery is empty for a reason of its own.
            return suspect.source() instanceof TableScan
                    ? Optional.of(Note.measured(
                            table + " has no value of " + test.value().shown() + " at all."))
                    : Optional.empty();
        }
        if (test.isOfText()) {
            return Optional.of(Note.measured(cause + " Nearest values: " + NearestValues.shown(row) + "."));
        }
        // One id that is absent among others needs no explanation.
        return suspect.isAlone() && row.number(3) == 1
                ? Optional.empty()
                : Optional.of(Note.measured(cause + " Its values range from " + NoteText.brief(row.text(1), 40) + " to "
                        + NoteText.brief(row.text(2), 40) + "."));
    }
}
