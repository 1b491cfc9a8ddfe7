package io.clickhousex.advice.check.rows;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Union;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the branches of EXCEPT, INTERSECT or UNION DISTINCT have no common type, ClickHouse compares them as a Variant, in
 * which a signed 1 differs from an unsigned 1. A file's numbers are signed, and a table's ids mostly are not.
 */
public final class SetTypesCheck implements Check {
    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("(except|intersect|union distinct)( all| distinct)?( \\()* (select|with|from)");
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        return query.tree()
                .all(Union.class)
                .filter(union -> !union.operator().equals("UNION ALL"))
                .flatMap(union -> IntStream.range(0, union.columnNames().size())
                        .boxed()
                        .flatMap(column -> judge(union, column).stream()));
    }

    private static Optional<Note> judge(Union union, int column) {
        List<List<DataType>> branches = QueryTree.definitions(union, column)
                .map(value -> value.type()
                        .nested()
                        .filter(type -> type.isNumber() && type.equals(type.unwrapped()))
                        .toList())
                .distinct()
                .toList();
        for (List<DataType> one : branches) {
            for (List<DataType> other : branches) {
                for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
                    if (cannotHold(one.get(i), other.get(i))) {
                        return Optional.of(note(union, column, one.get(i), other.get(i)));
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Whether ClickHouse widens the first to no type that also takes the second. */
    private static boolean cannotHold(DataType type, DataType other) {
        if (type.isFloat()) {
            return other.isDecimal() || other.name().matches("U?Int(64|128|256)");
        }
        if (type.isDecimal()) {
            return other.name().matches("U?Int(128|256)");
        }
        return type.is("UInt64")
                ? other.is("Int8", "Int16", "Int32", "Int64")
                : type.is("UInt256") && other.name().startsWith("Int");
    }

    private static Note note(Union union, int column, DataType one, DataType other) {
        String mend = one.isFloat() ? "toFloat64" : one.is("UInt64") ? "toInt128" : "toString";
        return Note.possible(
                NoteText.brief(union.columnNames().get(column), 40) + " is " + one.name() + " on one side of the "
                        + union.operator().replace(" ALL", "") + " and " + other.name()
                        + " on the other, so equal numbers do not match. Convert both with " + mend + ".");
    }
}
