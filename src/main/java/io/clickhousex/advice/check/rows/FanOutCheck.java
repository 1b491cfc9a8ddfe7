package io.clickhousex.advice.check.rows;

import static io.clickhousex.advice.model.SqlFragment.sql;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.WindowSpec;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.CompactText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A join or an ARRAY JOIN repeats rows, whose values then count several times in a sum or an average. */
public final class FanOutCheck implements CallCheck {
    /** A price is looked up once for each sale, so its repeats are meant. */
    private static final Pattern PER_UNIT =
            Pattern.compile("(?i)(?!.*total)(.*_)?(unit\\w*|price|rate|tariff|weight)(_.*)?");

    private static final int LOOKUP_REPEATS = 5;

    @Override
    public String subject() {
        return "repeated rows";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("(sum|avg|median|quantile|stddev|var)\\w* \\(|count \\( (?!distinct)[a-z_]\\S*")
                && query.words()
                        .has(
                                "join|arrayjoin|(from \\S+( \\. \\S+)?|\\))( as)?( \\w+)?( final)? , (\\( select|\\S+( \\. \\S+)?( as)?( \\w+)?( final)? (where|,))");
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        boolean isCount = call.calls("count") && call.isAggregate();
        if (call.arguments().isEmpty()
                || !(isCount
                        || call.calls(
                                "(sum(Kahan|WithOverflow)?|avg|median\\w*|quantile\\w*|stddev\\w+|var\\w+)(If)?(OrNull)?"))
                || call.calls(".*(Distinct|Merge|State).*")
                || call.argument(0).walk().anyMatch(FanOutCheck::sharesOut)) {
            return Optional.empty();
        }
        ValueLineage lineage = ValueLineage.of(query.tree(), select, call.argument(0));
        if (lineage.origins().isEmpty()
                || lineage.origins().stream().anyMatch(ArrayJoin.class::isInstance)
                || (lineage.joined().isEmpty() && lineage.arrays().isEmpty())
                || (isCount && !isFirstTable(lineage))) {
            return Optional.empty();
        }
        String culprit = lineage.arrays().isEmpty()
                ? "The join with "
                        + lineage.joined().stream()
                                .map(Relation::label)
                                .distinct()
                                .limit(2)
                                .collect(joining(" and "))
                : "Unrolling " + lineage.arrays().get(0).shown();
        String table = lineage.origins().get(0).label();
        String mend = isCount
                ? "Use count(DISTINCT …) to count each once, or count() for the joined rows."
                : lineage.arrays().isEmpty()
                        ? "Aggregate the other side by the join key first, or filter with IN."
                        : "Filter with has or notEmpty instead, or group by the element.";
        Optional<ProbeRow> counts = query.probe(sql -> probe(sql, select, call, lineage));
        if (counts.isEmpty()) {
            return isCount || !isLikely(query, select, lineage)
                    ? Optional.empty()
                    : Optional.of(Note.possible(culprit + " may repeat rows of " + table + ", so " + call.shown()
                            + " may count them several times. " + mend));
        }
        return counts.filter(row -> row.number(2) > 0
                        && !((row.number(0) >= LOOKUP_REPEATS * row.number(1) || !isFirstTable(lineage))
                                && isPerUnit(query.tree(), call)
                                && lineage.arrays().isEmpty()))
                .map(row -> Note.measured(culprit + " turns " + CompactText.count(row.number(1), "row") + " of " + table
                        + " into " + row.number(0) + ", so " + call.shown() + " counts some of them several times. "
                        + mend));
    }

    /** A value that is divided by another column may be shared out among its repeats, and an element is not repeated. */
    private static boolean sharesOut(Expression part) {
        return part.calls("arrayJoin") || (part.calls("divide") && !(part.argument(1) instanceof Constant));
    }

    /** To count a column of a table that is looked up is a usual way to count the matches. */
    private static boolean isFirstTable(ValueLineage lineage) {
        return lineage.path().stream()
                .allMatch(select ->
                        select.from().joins().noneMatch(relation -> relation instanceof Join join && join.keepsRight())
                                && select.from()
                                        .sources()
                                        .limit(1)
                                        .flatMap(Relation::walk)
                                        .anyMatch(first -> first.id()
                                                == lineage.origins().get(0).id()));
    }

    private static boolean isPerUnit(QueryTree tree, FunctionCall call) {
        return call.argument(0)
                .find(ColumnRef.class)
                .map(tree::origin)
                .anyMatch(origin -> origin instanceof ColumnRef column
                        && PER_UNIT.matcher(column.name()).matches());
    }

    /** Gives the rows, the distinct ones among them, and the groups whose figure the repeats change. */
    private static String probe(SqlWriter sql, Select select, FunctionCall call, ValueLineage lineage) {
        Expression value = call.argument(0);
        List<String> rowIds = lineage.origins().stream().map(sql::liftedRowId).toList();
        List<Expression> conditions = new ArrayList<>();
        call.condition().ifPresent(conditions::add);
        conditions.add(sql(rowIds.get(0) + " != 0 AND " + (call.calls("sum.*") ? "%s != 0" : "isNotNull(%s)"), value));
        List<Expression> keys = call.window()
                .map(WindowSpec::partition)
                .orElse(select.grouping().keys());
        // An average stays as it is if all its rows are repeated alike.
        String changes = call.calls("sum.*|count") ? "max(n) > 1" : "min(n) != max(n) AND min(v) != max(v)";
        return """
            SELECT sum(joined), sum(own), countIf(changes) FROM (
                SELECT sum(n) AS joined, count() AS own, %s AS changes FROM (
                    SELECT %s AS g, count() AS n, any(%s) AS v %s GROUP BY g, %s)
                GROUP BY g)""".formatted(
                        changes,
                        keys.isEmpty() ? "''" : "tuple(" + sql.list(keys) + ")",
                        sql.of(value),
                        sql.rows(select.narrowedBy(conditions)),
                        String.join(", ", rowIds));
    }

    /** Without a probe: the other side has many rows for each, and the groups do not keep them apart. */
    private static boolean isLikely(CheckedQuery query, Select select, ValueLineage lineage) {
        QueryTree tree = query.tree();
        Relation origin = lineage.origins().get(0);
        boolean groupsByOwn = select.grouping().keys().stream()
                        .flatMap(key -> ValueLineage.of(tree, select, key).origins().stream())
                        .allMatch(source -> source.id() == origin.id())
                && select.grouping().keys().stream()
                        .flatMap(Expression::walk)
                        .noneMatch(part -> part.calls("arrayJoin"));
        boolean takesAllMatches = lineage.path().stream()
                .flatMap(step -> step.from().joins())
                .anyMatch(relation ->
                        relation instanceof Join join && join.strictness().matches("ALL|"));
        return groupsByOwn
                && (!lineage.arrays().isEmpty()
                        || (takesAllMatches
                                && rows(query, origin) > 0
                                && lineage.joined().stream()
                                        .anyMatch(other -> rows(query, other) > rows(query, origin))));
    }

    private static long rows(CheckedQuery query, Relation source) {
        return query.tree().rowsOf(source, query.topology()).orElse(0L);
    }
}
