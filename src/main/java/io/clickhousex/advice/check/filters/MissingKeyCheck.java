package io.clickhousex.advice.check.filters;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.MendEffect;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.NullAssumption;
import io.clickhousex.advice.check.QueryWords;
import io.clickhousex.advice.check.ResultChange;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Map key or a JSON path that a row lacks reads as 0 or '', so a wrong key gives no error, and a rare one is averaged in. */
public final class MissingKeyCheck implements Check {
    private static final int MOST_LOOKUPS = 5;

    @Override
    public boolean suspects(CheckedQuery query) {
        QueryWords words = query.words();
        return words.has("(json|simplejson|visitparam)\\w+ \\(")
                || (words.has("\\[|mapcontains\\w*|arrayelement") && words.namesColumn(type -> type.is("Map")))
                || (words.has("\\.")
                        && query.reached().functions().isEmpty()
                        && words.namesColumn(type -> type.is("JSON")));
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        QueryTree tree = query.tree();
        List<KeyLookup> lookups = tree.selects()
                .flatMap(select -> select.expressions().stream())
                .flatMap(Expression::walk)
                .distinct()
                .flatMap(part -> KeyLookup.of(tree, part).stream())
                .limit(MOST_LOOKUPS)
                .toList();
        List<NullAssumption> assumptions = NullAssumption.in(
                tree,
                value -> !value.type().isNullable()
                        && !value.type().is("Dynamic", "Array")
                        && !value.calls(".*(Has|Contains|Key|EXISTS)")
                        && KeyLookup.of(tree, value).isPresent());
        return Stream.concat(
                lookups.stream().flatMap(lookup -> absentEverywhere(query, lookup).stream()),
                assumptions.stream()
                        .limit(MOST_LOOKUPS)
                        .flatMap(assumption -> absentInSome(query, assumption).stream()));
    }

    private static Optional<Note> absentEverywhere(CheckedQuery query, KeyLookup lookup) {
        return query.tree()
                .onlySource(lookup.container())
                .filter(source -> query.probe(
                                sql -> "SELECT 1 " + sql.rowsOf(source, List.of(lookup.isPresent())) + " LIMIT 1")
                        .filter(row -> !row.exists())
                        .isPresent())
                .flatMap(source -> query.probe(sql -> lookup.nearestKeys(sql, source))
                        .filter(row -> row.number(0) > 0)
                        .map(row -> Note.measured("No row of " + source.label() + " has the key that "
                                + lookup.read().shown() + " reads. Nearest keys: " + NearestValues.shown(row) + "."
                                + (lookup.read().calls("JSON(?!_).*")
                                                && row.texts(1).get(0).contains(".")
                                        ? " Pass each level as its own argument."
                                        : ""))));
    }

    private static Optional<Note> absentInSome(CheckedQuery query, NullAssumption assumption) {
        KeyLookup lookup = KeyLookup.of(query.tree(), assumption.origin()).orElseThrow();
        Select select = query.tree().calls().stream()
                .filter(site -> site.call().equals(lookup.read()))
                .findFirst()
                .orElseThrow()
                .select();
        Optional<Long> lacking = query.probe(sql -> "SELECT countIf(NOT " + sql.of(lookup.isPresent()) + ") "
                        + sql.rowsBefore(select, List.of(assumption.use())))
                .map(row -> row.number(0));
        if (lacking.equals(Optional.of(0L)) || (lacking.isEmpty() && !assumption.isTest())) {
            return Optional.empty();
        }
        ResultChange change =
                assumption.change(query, sql -> sql("if(%s, %s, NULL)", lookup.isPresent(), lookup.read()));
        if (change.isSame() || (!change.isDifferent() && query.tree().testsForDefault(lookup.read()::equals))) {
            return Optional.empty();
        }
        MendEffect effect = new MendEffect(lacking.orElse(0L), "", change);
        String reads = lookup.read().shown() + " is "
                + NoteText.defaultOf(lookup.read().type()) + ", not NULL, in ";
        return Optional.of(effect.note(
                reads + effect.rowCount() + " without that key, so "
                        + assumption.harm(assumption.use().function()) + ".",
                reads + "any row without that key, so the result may be wrong.",
                "Test " + lookup.isPresent().shown() + "."));
    }
}
