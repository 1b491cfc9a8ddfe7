package io.clickhousex.advice.change.rows;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.sql.change.Change;
import java.util.List;
import java.util.stream.Stream;

/** The rows that a DELETE or an UPDATE matches. */
public final class RowEditHazard implements ChangeHazard<Change.RowEdit> {

    @Override
    public Class<Change.RowEdit> kind() {
        return Change.RowEdit.class;
    }

    @Override
    public String subject(Change.RowEdit change) {
        return "the rows that " + change.verb() + " matches";
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.RowEdit change, ChangeProbe probe) {
        TargetRows rows = probe.rows(change.target());
        TargetRows.Matched matched = rows.matching(change.filter());
        if (rows.table().engine().equals("Distributed")) {
            return rows.table().storage().stream()
                    .map(local -> ChangeFinding.note("ClickHouse refuses " + change.verb()
                            + " on a Distributed table. It matches " + rows.share(matched.rows()) + ", which are in "
                            + NoteText.table(local) + " on each shard."));
        }
        if (matched.rows() == 0) {
            return Stream.empty();
        }
        String rewrite = !rows.areItsOwn()
                ? ""
                : (change.isLightweight() ? " Later merges rewrite " : " It rewrites ")
                        + rows.size(matched, change.isLightweight() ? List.of() : change.columns()) + ".";
        return Stream.of(ChangeFinding.harm(change.verb() + (change.columns().isEmpty() ? " removes " : " overwrites ")
                + rows.share(matched.rows()) + "." + rewrite));
    }
}
