package io.clickhousex.advice.change.rows;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.sql.change.Change;
import java.util.List;
import java.util.stream.Stream;

/** The values of a column that is dropped or cleared. */
public final class ColumnLossHazard implements ChangeHazard<Change.ColumnLoss> {

    @Override
    public Class<Change.ColumnLoss> kind() {
        return Change.ColumnLoss.class;
    }

    @Override
    public String subject(Change.ColumnLoss change) {
        return "the values that " + change.verb() + " removes";
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.ColumnLoss change, ChangeProbe probe) {
        TargetRows rows = probe.rows(change.target());
        // The name of a Nested column stands for all its fields.
        List<String> stored = probe.catalog().listings().columns(rows.table().name()).stream()
                .filter(column -> !column.text("default_kind").matches("ALIAS|EPHEMERAL"))
                .map(column -> column.text("name"))
                .filter(name -> name.equals(change.column()) || name.startsWith(change.column() + "."))
                .toList();
        if (stored.isEmpty() || !rows.areItsOwn()) {
            return Stream.empty();
        }
        TargetRows.Matched matched = rows.matching(change.filter());
        return matched.rows() == 0
                ? Stream.empty()
                : Stream.of(ChangeFinding.harm(change.verb() + " removes " + NoteText.identifier(change.column())
                        + " from " + rows.share(matched.rows()) + ", " + rows.size(matched, stored) + "."));
    }
}
