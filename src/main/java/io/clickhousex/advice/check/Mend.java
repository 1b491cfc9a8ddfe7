package io.clickhousex.advice.check;

import static io.clickhousex.advice.model.SqlFragment.sql;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.SqlWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An expression of a query beside the one that its author may have meant. The data decides whether they differ.
 *
 * @param example what to show of a row in which they do
 * @param tolerance the share by which two numbers may differ and still count as the same
 */
public record Mend(Select select, Expression written, Expression meant, Expression example, double tolerance) {
    public Mend(Select select, Expression written, Expression meant) {
        this(
                select,
                written,
                meant,
                written.find(ColumnRef.class)
                        .findFirst()
                        .filter(column -> !written.spansRows())
                        .<Expression>map(column -> column)
                        .orElse(written),
                ResultChange.EXACT);
    }

    public Mend showing(Expression other) {
        return new Mend(select, written, meant, other, tolerance);
    }

    /** For lost digits, whose example is both figures. */
    public Mend rounding() {
        return new Mend(
                select,
                written,
                meant,
                sql("concat(toString(%s), ' for ', toString(round(toFloat64(%s), 6)))", written, meant),
                ResultChange.ROUNDING);
    }

    /** Empty if the two agree in every row, or give the same result in the end. */
    public Optional<MendEffect> measure(CheckedQuery query) {
        Optional<ProbeRow> differing =
                query.probe(sql -> "SELECT count(), any(e) FROM (" + pairs(sql) + ") WHERE " + differ());
        if (differing.filter(row -> row.number(0) == 0).isPresent()) {
            return Optional.empty();
        }
        ResultChange change = ResultChange.of(query, sql -> sql.replacing(written, meant), tolerance);
        return change.isSame()
                ? Optional.empty()
                : Optional.of(new MendEffect(
                        differing.map(row -> row.number(0)).orElse(0L),
                        NoteText.brief(differing.map(row -> row.text(1)).orElse(""), 50),
                        change));
    }

    /** The conditions of the WHERE that use it. What counts of these is only whether a row passes. */
    private List<Expression> conditions() {
        return select.filters().stream()
                .filter(condition -> condition.contains(written))
                .toList();
    }

    private String pairs(SqlWriter sql) {
        if (written.spansRows()) {
            return "SELECT c0 AS a, c1 AS b, c2 AS e FROM (" + sql.query(select.selecting(grouped())) + ")";
        }
        List<Expression> conditions = conditions();
        String values = conditions.isEmpty()
                ? sql.of(written) + " AS a, " + sql.of(meant) + " AS b"
                : passes(sql, conditions) + " AS a, "
                        + passes(
                                sql,
                                conditions.stream()
                                        .map(condition -> condition.replace(written, meant))
                                        .toList()) + " AS b";
        boolean stopsEarly = !select.isAggregating()
                && select.order().isEmpty()
                && !select.isDistinct()
                && conditions.isEmpty()
                && select.limit().offset().isEmpty();
        return "SELECT " + values + ", " + sql.of(example) + " AS e " + sql.rowsBefore(select, List.of(written))
                + select.limit()
                        .count()
                        .filter(count -> stopsEarly)
                        .map(count -> " LIMIT " + sql.of(count))
                        .orElse("");
    }

    /** The select's aggregates come along, since without GROUP BY they are what makes it one group. */
    private List<Expression> grouped() {
        return Stream.concat(
                        Stream.of(written, meant, example),
                        select.calls().filter(FunctionCall::isAggregate).limit(1))
                .toList();
    }

    private static String passes(SqlWriter sql, List<Expression> conditions) {
        return conditions.stream().map(sql::of).collect(joining(" AND ", "ifNull(1 AND ", ", 0)"));
    }

    private String differ() {
        return written.type().isNumber() || !conditions().isEmpty()
                ? "ifNull(abs(toFloat64(a) - toFloat64(b)) > " + tolerance
                        + " * abs(toFloat64(b)), isNull(a) != isNull(b))"
                : "ifNull(toString(a) != toString(b), isNull(a) != isNull(b))";
    }
}
