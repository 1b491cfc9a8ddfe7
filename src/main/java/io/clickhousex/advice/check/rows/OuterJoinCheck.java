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
import io.clickhousex.advice.check.ResultSample;
import io.clickhousex.advice.model.ArrayJoin;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.sql.lex.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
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
                && (query.words().has(NullAssumption.WORDS + "|group by")
                        || showsEpoch(query)
                        || query.words().namesColumn(type -> type.is("Enum8", "Enum16")));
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
        Predicate<Expression> isFilled = value -> value instanceof ColumnRef column
                && filled.containsKey(column.source())
                && !column.type().isNullable()
                && !column.type().is("Array", "Map", "Tuple");
        return Stream.concat(NullAssumption.in(query.tree(), isFilled).stream(), shown(query, isFilled))
                .limit(MOST_USES)
                .flatMap(assumption -> judge(
                        query,
                        assumption,
                        Objects.requireNonNull(filled.get(((ColumnRef) assumption.origin()).source())))
                        .stream());
    }

    private static boolean showsEpoch(CheckedQuery query) {
        return query.result().stream()
                .flatMap(ResultSample::valuesByColumn)
                .flatMap(List::stream)
                .anyMatch(value -> value.startsWith("1970-01-01") || value.startsWith("1969-12-31"));
    }

    /** A 0 or '' in a result is easily understood. An enum's first label is not, nor 1970, nor a group that real rows share. */
    private static Stream<NullAssumption> shown(CheckedQuery query, Predicate<Expression> isFilled) {
        QueryTree tree = query.tree();
        return tree.root() instanceof Select root
                ? root.projection().stream()
                        .filter(value -> isFilled.test(tree.origin(value))
                                && (value.type().is("Enum8", "Enum16")
                                        || root.grouping().keys().contains(value)
                                        || (value.type().isTemporal() && showsEpoch(query))))
                        .map(value -> NullAssumption.ofShown(root, value, tree.origin(value)))
                : Stream.empty();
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
                                sql.rowsBefore(filled.select(), List.of(assumption.use()))));
        boolean isPlain = assumption.isShown()
                && !column.type().isTemporal()
                && !column.type().is("Enum8", "Enum16");
        if (counts.filter(row -> row.number(0) == 0 || (isPlain && row.number(1) == 0))
                        .isPresent()
                || (counts.isEmpty() && assumption.isShown())) {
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
                        query.tree(),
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
    private static String mend(
            QueryTree tree, NullAssumption assumption, Filled filled, boolean onlyUnmatchedHoldDefault) {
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
        // A subquery or a view may pass the column on under another name.
        Expression used = assumption
                .use()
                .find(ColumnRef.class)
                .filter(passed -> tree.origin(passed).equals(column))
                .findFirst()
                .<Expression>map(passed -> passed)
                .orElse(column);
        return onlyUnmatchedHoldDefault && !zero.isEmpty()
                ? "Use nullIf(" + used.shown() + ", " + zero + ")."
                : "Join a subquery that selects toNullable(" + NoteText.identifier(((ColumnRef) column).name()) + ").";
    }
}
