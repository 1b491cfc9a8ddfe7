package io.clickhousex.advice.check.filters;

import static io.clickhousex.advice.model.SqlFragment.sql;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A negation is not true for NULL, and arithmetic on NULL is NULL, so both silently drop rows. */
public final class NullDroppedCheck implements CallCheck {
    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("! ?=|< ?>|not (?!null)\\S+|not(equals|in|like)|[-+]|\\| ?\\||concat")
                && query.words().namesColumn(DataType::isNullable);
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (call.calls("notEquals|(global)?notIn|notI?Like|not")) {
            boolean decidesRows = Stream.concat(
                            select.filters().stream(), select.calls().filter(FunctionCall::isAggregate))
                    .anyMatch(user -> user.contains(call));
            // To differ from '' or 0 is to have a value, which NULL has not.
            boolean seeksValue = Comparison.of(call)
                            .filter(test -> test.constant().isDefault())
                            .isPresent()
                    || call.argument(0).calls("empty");
            return decidesRows && !seeksValue
                    ? nullable(query, call.calls("not") ? call : call.argument(0), call)
                            .flatMap(column -> negation(query, select, call, column))
                    : Optional.empty();
        }
        // An average of differences rightly leaves out what has no end yet, but a part of a total that is NULL is none.
        boolean isSummed = query.tree().calls().stream()
                .map(QueryTree.CallSite::call)
                .filter(sum -> sum.calls("sum(If)?"))
                .flatMap(sum -> sum.argument(0).walk())
                .anyMatch(part -> query.tree().origin(part).contains(call));
        boolean addsColumns = call.calls("plus|concat")
                && call.arguments().stream()
                                .filter(part -> !(part instanceof Constant))
                                .count()
                        > 1;
        return addsColumns
                        || (isSummed
                                && call.calls("minus")
                                && call.type().isNumber()
                                && (call.argument(0) instanceof Constant
                                        || !call.argument(0).type().isNullable()))
                ? arithmetic(query, select, call)
                : Optional.empty();
    }

    /** A stored column that may be NULL, unless the query asks about that itself. */
    private static Optional<ColumnRef> nullable(CheckedQuery query, Expression value, FunctionCall call) {
        return (call.calls("notEquals") ? call : value)
                .find(ColumnRef.class)
                .filter(column -> isUnheeded(query.tree(), column))
                .findFirst();
    }

    private static boolean isUnheeded(QueryTree tree, ColumnRef column) {
        return column.type().isNullable()
                && tree.isStored(column)
                && tree.calls().stream()
                        .map(QueryTree.CallSite::call)
                        .noneMatch(test -> test.calls("is(Not)?Null|ifNull|coalesce")
                                && tree.origin(test.argument(0)).equals(tree.origin(column)));
    }

    private static Optional<Note> negation(CheckedQuery query, Select select, FunctionCall call, ColumnRef column) {
        return new Mend(select, call, sql("%s OR isNull(%s)", call, column))
                .measure(query)
                .flatMap(effect -> effect.noteIfMeasured(
                        call.shown() + " also drops the " + effect.rowCount() + " where " + column.shown()
                                + " is NULL.",
                        "To keep them, add OR " + column.shown() + " IS NULL."));
    }

    private static Optional<Note> arithmetic(CheckedQuery query, Select select, FunctionCall call) {
        List<ColumnRef> columns = call.find(ColumnRef.class)
                .filter(column ->
                        (column.type().isNumber() || column.type().is("String")) && isUnheeded(query.tree(), column))
                .distinct()
                .toList();
        if (columns.isEmpty() || call.spansRows()) {
            return Optional.empty();
        }
        UnaryOperator<Expression> filled = part ->
                columns.contains(part) ? sql("ifNull(%s, " + NoteText.defaultOf(part.type()) + ")", part) : part;
        return new Mend(select, call, call.transform(filled))
                .measure(query)
                .flatMap(effect -> effect.noteIfMeasured(
                        call.shown() + " is NULL in " + effect.rowCount()
                                + " where one operand is, so the others are lost too.",
                        "Use "
                                + columns.stream()
                                        .limit(3)
                                        .map(filled)
                                        .map(Expression::shown)
                                        .collect(joining(" and ")) + "."));
    }
}
