package io.clickhousex.advice.errors.names;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.SelectBlock;
import io.clickhousex.advice.errors.text.SelectBlock.FromItem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A column that is asked of a subquery which does not select it. */
public final class UnselectedColumn implements ErrorKind {

    @Override
    public Optional<String> explain(FailedQuery failed) {
        return ColumnUse.find(failed)
                .flatMap(use -> use.sources().stream()
                        .flatMap(source -> dropping(use, source).stream())
                        .findFirst()
                        .map(source -> selects(use, source) + " Add " + NoteText.identifier(use.column())
                                + " to its SELECT list" + (isGrouped(source) ? ", grouped by or aggregated." : "."))
                        .or(() -> Optional.of(use.sources())
                                .filter(sources -> !sources.isEmpty()
                                        && sources.stream()
                                                .allMatch(source -> !failed.columns()
                                                                .of(source)
                                                                .isEmpty()
                                                        && source.select()
                                                                .filter(select -> !passesFunctionOn(select))
                                                                .isPresent()))
                                .map(sources -> sources.stream()
                                        .limit(3)
                                        .map(source -> selects(use, source))
                                        .collect(joining(" ")))));
    }

    /** The subquery that could select the column and does not. */
    private static Optional<FromItem> dropping(ColumnUse use, FromItem source) {
        Deque<FromItem> open = new ArrayDeque<>(List.of(source));
        Set<FromItem> seen = new HashSet<>();
        while (!open.isEmpty()) {
            FromItem next = open.poll();
            if (seen.add(next) && next.select().isPresent()) {
                if (use.failed().columns().offers(next.select().get(), use.column())) {
                    return Optional.of(next);
                }
                open.addAll(next.select().get().sources());
            }
        }
        return Optional.empty();
    }

    /** A file may be read through such a subquery, which the caller never wrote. */
    private static boolean passesFunctionOn(SelectBlock select) {
        return select.items().get(0).name().equals("*")
                && select.sources().stream()
                        .anyMatch(source -> source.function().isPresent());
    }

    private static boolean isGrouped(FromItem source) {
        return source.select().stream()
                .anyMatch(select ->
                        select.topLevel().anyMatch(at -> select.sql().tokens().is(at, "GROUP", "BY")));
    }

    private static String selects(ColumnUse use, FromItem source) {
        return "The subquery " + (source.name().isEmpty() ? "" : NoteText.identifier(source.name()) + " ")
                + "does not select " + NoteText.identifier(use.column()) + ", only "
                + NoteText.brief(
                        String.join(", ", use.failed().columns().of(source).keySet()), 160) + ".";
    }
}
