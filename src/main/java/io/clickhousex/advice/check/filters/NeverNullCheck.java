package io.clickhousex.advice.check.filters;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.sql.lex.DataType;
import java.util.Optional;
import java.util.stream.Stream;

/** A column that is not Nullable holds 0, '' or 1970 where a value is missing, so a test for NULL finds nothing. */
public final class NeverNullCheck implements CallCheck {
    @Override
    public String subject() {
        return "tests for NULL";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("is (not )?null|is(not)?null|ifnull|coalesce")
                && query.words().namesColumn(type -> !type.isNullable());
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!call.calls("is(Not)?Null|ifNull|coalesce")
                || !(call.argument(0) instanceof ColumnRef column)
                || column.type().isNullable()
                || !query.tree().isStored(column)
                || isFilledIn(query.tree(), column)
                || query.tree().testsForDefault(query.tree().origin(column)::equals)) {
            return Optional.empty();
        }
        DataType type = column.type();
        boolean isNullTest = call.calls("isNull");
        String empty = type.is("String")
                ? "''"
                : type.is("Array")
                        ? "[]"
                        : type.isDateTime()
                                ? "toDateTime(0)"
                                : type.is("Date")
                                        ? "toDate(0)"
                                        // A guard against NULL is often written out of habit, and 0 is a real number.
                                        : type.isNumber() && isNullTest ? "0" : "";
        if (empty.isEmpty() || (type.is("Array") && call.arguments().size() > 1)) {
            return Optional.empty();
        }
        Expression meant = call.arguments().size() > 1
                ? call.withArgument(0, sql("nullIf(%s, " + empty + ")", column))
                : sql("%s " + (isNullTest ? "= " : "!= ") + empty, column);
        String cause = column.shown() + " is not Nullable, so it is never NULL";
        String mend = "Write " + meant.shown() + ".";
        return new Mend(select, call, meant)
                .measure(query)
                .filter(effect -> effect.isMeasured() || isNullTest)
                .map(effect -> effect.note(
                        cause + ", but it is " + (type.is("Array") ? empty : NoteText.defaultOf(type)) + " in "
                                + effect.rowCount() + ".",
                        cause + ", and missing values may be overlooked.",
                        mend));
    }

    /** The checks of outer joins and of subtotals speak for those. */
    private static boolean isFilledIn(QueryTree tree, ColumnRef column) {
        int source = ((ColumnRef) tree.origin(column)).source();
        return tree.selects().anyMatch(select -> !select.grouping().kind().isEmpty())
                || tree.all(Join.class)
                        .flatMap(join -> Stream.concat(
                                Stream.of(join.right())
                                        .filter(side -> join.kind().matches("LEFT|FULL")),
                                Stream.of(join.left())
                                        .filter(side -> join.kind().matches("RIGHT|FULL"))))
                        .flatMap(Relation::walk)
                        .anyMatch(filled -> filled.id() == source);
    }
}
