package io.clickhousex.advice.check.rows;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.MendEffect;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.NullAssumption;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.check.ResultChange;
import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.sql.lex.DataType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** An outer join fills the columns of a row without a match with 0, '' or 1970, where other databases put NULL. */
public final class OuterJoinCheck implements Check {
    private static final int MOST_USES = 4;

    /** A source whose columns a join may fill, and the other side of that join. */
    private record Filled(Select select, Relation join, Relation source, Relation other) {}

    @Override
    public String subject() {
        return "outer joins";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("(left|right|full)( \\w+){0,2} join")
                && query.words().has(NullAssumption.WORDS);
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        Map<Integer, Filled> filled = new HashMap<>();
        query.tree()
                .selects()
                .forEach(select -> select.from()
                        .joins()
                        .flatMap(join -> filledBy(select, join))
                        .forEach(side -> filled.put(side.source().id(), side)));
        return NullAssumption.in(
                        query.tree(),
                        value -> value instanceof ColumnRef column
                                && filled.containsKey(column.source())
                                && !column.type().isNullable()
                                && !column.type().is("Array", "Map", "Tuple"))
                .stream()
                .limit(MOST_USES)
                .flatMap(assumption -> judge(
                        query,
                        assumption,
                        Objects.requireNonNull(filled.get(((ColumnRef) assumption.origin()).source())))
                        .stream());
    }

    private static Stream<Filled> filledBy(Select select, Relation relation) {
        if (relation instanceof Join join && !join.strictness().equals("SEMI")) {
            return Stream.concat(
                    join.right()
                            .sources()
                            .filter(source -> join.kind().matches("LEFT|FULL"))
                            .map(source -> new Filled(select, join, source, join.left())),
                    join.left()
                            .sources()
                            .filter(source -> join.kind().matches("RIGHT|FULL"))
                            .map(source -> new Filled(select, join, source, join.right())));
        }
        return relation instanceof ArrayJoin join && join.isLeft()
                ? Stream.of(new Filled(select, join, join, join.input()))
                : Stream.empty();
    }

    private static Optional<Note> judge(CheckedQuery query, NullAssumption assumption, Filled filled) {
        Expression column = assumption.origin();
        Optional<ProbeRow> counts = query.probe(sql ->
                "SELECT countIf(%1$s), countIf(NOT %1$s AND %2$s = defaultValueOfArgumentType(%2$s)) %3$s"
                        .formatted(
                                sql.of(isUnmatched(sql, filled)),
                                sql.of(column),
                                sql.rowsOf(
                                        filled.select().from(),
                                        filled.select().filters().stream()
                                                .filter(condition -> !condition.contains(assumption.use()))
                                                .toList())));
        if (counts.filter(row -> row.number(0) == 0).isPresent()) {
            return Optional.empty();
        }
        ResultChange change =
                assumption.change(query, sql -> sql("if(%s, NULL, %s)", isUnmatched(sql, filled), column));
        boolean isExpected = query.tree()
                .testsForDefault(value -> value instanceof ColumnRef other
                        && other.source() == filled.source().id());
        if (change.isSame() || (isExpected && !change.isDifferent())) {
            return Optional.empty();
        }
        String lack = filled.join() instanceof ArrayJoin join
                ? "no element in " + join.expressions().get(0).shown()
                : "no match in " + filled.source().label();
        String effect = " ClickHouse gives them " + column.shown() + " = " + NoteText.defaultOf(column.type())
                + ", not NULL, so " + assumption.harm(assumption.use().shown()) + ".";
        MendEffect measured = new MendEffect(counts.map(row -> row.number(0)).orElse(0L), "", change);
        return Optional.of(measured.note(
                measured.rowCount() + " of " + filled.other().label() + (measured.rows() == 1 ? " has " : " have ")
                        + lack + "." + effect,
                "Rows of " + filled.other().label() + " may have " + lack + "." + effect,
                mend(
                        assumption,
                        filled,
                        counts.filter(row -> row.number(1) == 0).isPresent())));
    }

    private static Expression isUnmatched(SqlWriter sql, Filled filled) {
        return filled.join() instanceof ArrayJoin join
                ? sql("empty(%s)", join.expressions().get(0))
                : sql(sql.rowId(filled.source()) + " = 0");
    }

    /** The short mend would also hide the matched rows that really hold the default. */
    private static String mend(NullAssumption assumption, Filled filled, boolean onlyUnmatchedHoldDefault) {
        Expression column = assumption.origin();
        if (filled.join() instanceof Join join
                && !join.kind().equals("FULL")
                && assumption.use().calls("isNull")
                && filled.select().where().contains(assumption.use())) {
            return "Use " + join.kind() + " ANTI JOIN, without that test.";
        }
        if (filled.join() instanceof ArrayJoin join) {
            return "Join arrayMap(x -> toNullable(x), "
                    + join.expressions().get(0).shown() + ").";
        }
        DataType type = column.type();
        String zero = type.isNumber()
                ? "0"
                : type.is("String") ? "''" : type.isDateTime() ? "toDateTime(0)" : type.is("Date") ? "toDate(0)" : "";
        return onlyUnmatchedHoldDefault && !zero.isEmpty()
                ? "Use nullIf(" + column.shown() + ", " + zero + ")."
                : "Join a subquery that selects toNullable(" + column.shown() + ").";
    }
}
