package io.clickhousex.advice.check.filters;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An alias hides a column of the same name in the whole select, also in WHERE, where other databases see the column. */
public final class AliasCheck implements Check {
    /** Whoever tidies a column under its own name wants the tidy form everywhere. */
    private static final String TIDYING =
            "(lower|upper)(UTF8)?|[lu]case|[lr]?trim.*|ifNull|coalesce|nullIf|_?CAST|toString|to\\w+Or(Null|Zero)|parse.*|toDate";

    @Override
    public String subject() {
        return "aliases";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        Set<String> names = reused(query);
        return !names.isEmpty()
                && (query.words().has("from \\(|with")
                        || !query.reached().functions().isEmpty()
                        || query.reached().tables().stream()
                                .flatMap(table -> table.columns().stream())
                                .anyMatch(column -> names.contains(column.name())));
    }

    private static Set<String> reused(CheckedQuery query) {
        return query.reached().texts().stream()
                .flatMap(tokens -> ReusedAliases.in(tokens).stream())
                .collect(toSet());
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        Set<String> names = reused(query);
        return query.tree()
                .selects()
                .flatMap(select -> select.columnNames().stream()
                        .filter(names::contains)
                        .flatMap(name -> judge(query, select, name).stream()));
    }

    private static Optional<Note> judge(CheckedQuery query, Select select, String name) {
        Expression aliased = select.projection().get(select.columnNames().indexOf(name));
        ColumnRef hidden = hiddenColumn(query.tree(), select, aliased, name).orElse(null);
        if (hidden == null
                || aliased.spansRows()
                || (aliased instanceof ColumnRef same && same.name().equals(name))
                || aliased.calls("firstNonDefault")) {
            return Optional.empty();
        }
        boolean isTidied = aliased.calls(TIDYING) && aliased.contains(hidden);
        List<Expression> users = Stream.of(
                        select.filters().stream(),
                        select.from().joins().flatMap(join -> join.expressions().stream()),
                        select.projection().stream())
                .flatMap(some -> some)
                .filter(user -> !user.equals(aliased) && user.contains(aliased))
                // The same constant may stand anywhere, but a test of it against another is folded.
                .filter(user -> !(aliased instanceof Constant) || user instanceof Constant)
                .filter(user -> !isTidied || (aliased.calls("toDate") && user.spansRows()))
                .toList();
        String shownName = NoteText.identifier(name);
        return users.stream()
                .flatMap(user -> {
                    String cause = "The alias " + shownName + " hides the column of that name, so "
                            + (select.filters().contains(user) ? "WHERE" : "another expression") + " uses "
                            + aliased.shown();
                    return new Mend(select, user, unhidden(user, aliased, hidden))
                                    .measure(query)
                                    .map(effect -> effect.note(
                                            cause + ", which changes " + effect.rowCount() + ".",
                                            cause + ", which may not be meant.",
                                            "Rename the alias."))
                                    .stream();
                })
                .findFirst();
    }

    private static Expression unhidden(Expression user, Expression aliased, ColumnRef hidden) {
        return user instanceof Constant constant
                        && constant.folded().orElse(null) instanceof FunctionCall test
                        && test.arguments().contains(aliased)
                ? test.withArgument(test.arguments().indexOf(aliased), hidden)
                : user.replace(aliased, hidden);
    }

    private static Optional<ColumnRef> hiddenColumn(QueryTree tree, Select select, Expression aliased, String name) {
        return aliased.find(ColumnRef.class)
                .filter(column -> column.name().equals(name))
                .findFirst()
                .or(() -> select.from()
                        .sources()
                        .filter(source -> source.columnNames().contains(name)
                                || tree.tableOf(source).stream()
                                        .flatMap(table -> table.columns().stream())
                                        .anyMatch(column -> column.name().equals(name)))
                        .findFirst()
                        .map(source -> new ColumnRef(name, Expression.UNKNOWN_TYPE, source.id())));
    }
}
