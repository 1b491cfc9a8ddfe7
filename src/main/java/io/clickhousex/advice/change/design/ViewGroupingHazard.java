package io.clickhousex.advice.change.design;

import static io.clickhousex.advice.change.ChangeFinding.figure;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Select;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Summing or Aggregating table merges the rows of one sorting key, whatever the view's GROUP BY kept apart. */
public final class ViewGroupingHazard implements ChangeHazard<Change.NewView> {

    @Override
    public Class<Change.NewView> kind() {
        return Change.NewView.class;
    }

    @Override
    public String subject(Change.NewView change) {
        return "whether the view's GROUP BY matches its target's key";
    }

    @Override
    public boolean couldHarm(Change.NewView change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.NewView change, ChangeProbe probe) {
        ViewTarget target = ViewTarget.of(change, probe);
        if (!target.layout().engine().first().matches(".*(Summing|Aggregating)MergeTree")
                || !(probe.tree(change.select()).root() instanceof Select select)
                || select.grouping().keys().isEmpty()) {
            return Stream.empty();
        }
        List<TokenSpan> sortingKey = target.layout().sortingKey().elements();
        List<TokenSpan> key = Stream.concat(sortingKey.stream(), target.layout().partitionKey().elements().stream())
                .toList();
        List<Expression> kept = outputs(select, name -> key.stream().anyMatch(part -> part.is(name)))
                .map(select.projection()::get)
                .toList();
        List<String> merged = outputs(select, name -> true)
                .filter(i ->
                        select.grouping().keys().contains(select.projection().get(i))
                                && !followsFrom(select.projection().get(i), kept))
                .map(select.columnNames()::get)
                .toList();
        List<String> ungrouped = outputs(select, name -> sortingKey.stream().anyMatch(part -> part.mentions(name)))
                .filter(i -> select.projection().get(i).spansRows())
                .map(select.columnNames()::get)
                .toList();
        String ofTarget = "the key of " + NoteText.table(target.name()) + ", ("
                + NoteText.brief(sortingKey.stream().map(TokenSpan::text).collect(joining(", "))) + "),";
        List<ChangeFinding> findings = new ArrayList<>();
        if (!merged.isEmpty()) {
            Optional<ProbeRow> counts = count(change, select, key, probe).filter(row -> row.number(0) > 0);
            boolean collapses = counts.map(row -> row.number(1) < row.number(0)).orElse(true);
            findings.add(new ChangeFinding(
                    "The view groups by " + names(merged) + ", which " + ofTarget
                            + " lacks. Merges would mix those groups into one row"
                            + counts.map(row -> collapses
                                            ? ": today's " + figure(row.number(0)) + " groups would become "
                                                    + figure(row.number(1))
                                            : ", though none of today's share a key")
                                    .orElse("")
                            + ". Add " + names(merged) + " to the target's ORDER BY.",
                    collapses));
        }
        if (!ungrouped.isEmpty()) {
            findings.add(ChangeFinding.note("The view aggregates " + names(ungrouped) + ", which " + ofTarget
                    + " holds. The rows of one group would not merge. Order the target by the GROUP BY."));
        }
        return findings.stream();
    }

    private static Stream<Integer> outputs(Select select, Predicate<String> named) {
        return IntStream.range(0, select.columnNames().size())
                .filter(i -> named.test(select.columnNames().get(i)))
                .boxed();
    }

    private static boolean followsFrom(Expression value, List<Expression> kept) {
        return kept.contains(value)
                || (!(value instanceof ColumnRef)
                        && value.arguments().stream().allMatch(argument -> followsFrom(argument, kept)));
    }

    /** The groups of the rows that the source has now, and their distinct keys. */
    private static Optional<ProbeRow> count(
            Change.NewView view, Select select, List<TokenSpan> key, ChangeProbe probe) {
        String given = key.stream()
                .filter(part -> select.columnNames().stream().anyMatch(part::mentions))
                .map(TokenSpan::text)
                .collect(joining(", "));
        return BestEffort.quietly(() -> Optional.of(probe.row(
                "SELECT count(), uniqExact(tuple(" + given + ")) FROM " + ChangeProbe.subquery(view.select()))));
    }

    private static String names(List<String> columns) {
        return NoteText.some(columns.stream().map(NoteText::identifier).toList());
    }
}
