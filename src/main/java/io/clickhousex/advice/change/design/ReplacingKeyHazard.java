package io.clickhousex.advice.change.design;

import static io.clickhousex.advice.change.ChangeFinding.figure;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TableLayout;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Replacing table merges the versions of a row only if they share their sorting key and their partition. */
public final class ReplacingKeyHazard implements ChangeHazard<Change.NewTable> {

    private static final Pattern CHANGING = Pattern.compile(
            "(?i)(.*_)?(updat|modif|chang|ingest|insert|load|sync|delet)(e|ed|ied|ion)?(_?(at|on|ts|time|date|timestamp))?|(.*_)?(ver|version|status)");

    @Override
    public Class<Change.NewTable> kind() {
        return Change.NewTable.class;
    }

    @Override
    public String subject(Change.NewTable change) {
        return "whether a row's versions would merge";
    }

    @Override
    public boolean couldHarm(Change.NewTable change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.NewTable change, ChangeProbe probe) {
        TableLayout layout = change.layout();
        if (!layout.engine().first().endsWith("ReplacingMergeTree")) {
            return Stream.empty();
        }
        PlannedRows planned = new PlannedRows(change, probe);
        TokenSpan sortingKey = layout.sortingKey();
        if (sortingKey.elements().isEmpty()) {
            return Stream.of(
                    ChangeFinding.note(
                            "With an empty ORDER BY, all rows of a partition are versions of one, and merges keep just one. Order by what identifies a row."));
        }
        List<String> inKey = planned.columnsIn(sortingKey).stream()
                .filter(column -> changes(column, layout))
                .toList();
        if (!inKey.isEmpty()) {
            return Stream.of(
                    ChangeFinding.note(
                            "ORDER BY holds " + names(inKey)
                                    + ", which differs between the versions of a row, so they never merge. Order by what identifies a row alone."));
        }
        List<String> outside = planned.columnsIn(planned.resolved(layout.partitionKey())).stream()
                .filter(column -> sortingKey.elements().stream().noneMatch(part -> part.is(column)))
                .toList();
        if (outside.isEmpty()) {
            return Stream.empty();
        }
        String key = PlannedRows.tuple(sortingKey);
        long split = planned.measure("uniqExact(%1$s, %2$s) - uniqExact(%1$s)"
                        .formatted(key, PlannedRows.tuple(layout.partitionKey())))
                .map(row -> row.number(1))
                .orElse(0L);
        List<String> moving = split > 0
                ? outside
                : outside.stream().filter(column -> changes(column, layout)).toList();
        return moving.isEmpty()
                ? Stream.empty()
                : Stream.of(ChangeFinding.note("PARTITION BY uses " + names(moving)
                        + ", which differs between the versions of a row, and versions in different partitions never merge"
                        + (split > 0 ? ": " + figure(split) + " old versions among these rows would stay" : "")
                        + ". Partition by a value that a row keeps, or not at all."));
    }

    /** The engine's version or deletion mark, a value that each insert makes anew, or one that its name gives away. */
    private static boolean changes(String column, TableLayout layout) {
        return layout.engine().afterName().mentions(column)
                || CHANGING.matcher(column).matches()
                || layout.columns().stream()
                        .anyMatch(own -> own.name().equals(column)
                                && own.expression().text().matches("(?is).*\\b(now|now64|today)\\(.*")
                                && !column.matches("(?i).*creat.*"));
    }

    private static String names(List<String> columns) {
        return NoteText.some(columns.stream().map(NoteText::identifier).toList());
    }
}
