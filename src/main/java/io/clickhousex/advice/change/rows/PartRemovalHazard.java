package io.clickhousex.advice.change.rows;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.sql.change.Change;
import java.util.List;
import java.util.stream.Stream;

/** The rows that go with a TRUNCATE, a partition or a part. */
public final class PartRemovalHazard implements ChangeHazard<Change.PartRemoval> {

    @Override
    public Class<Change.PartRemoval> kind() {
        return Change.PartRemoval.class;
    }

    @Override
    public String subject(Change.PartRemoval change) {
        return "the rows that " + change.verb() + " removes";
    }

    @Override
    public boolean couldHarm(Change.PartRemoval change) {
        return !change.keepsRows();
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.PartRemoval change, ChangeProbe probe) {
        TargetRows rows = probe.rows(change.target());
        if (!rows.areItsOwn() && rows.table().engine().equals("Distributed")) {
            return rows.table().storage().stream()
                    .map(local -> ChangeFinding.note(change.verb() + " removes no stored rows: those of " + rows.name()
                            + " are in " + NoteText.table(local) + " on each shard."));
        }
        TargetRows.Matched matched = rows.matching(change.filter());
        if (matched.rows() == 0) {
            return Stream.empty();
        }
        return Stream.of(new ChangeFinding(
                change.verb() + (change.keepsRows() ? " takes out " : " removes ") + rows.share(matched.rows())
                        + (rows.areItsOwn() ? ", " + rows.size(matched, List.of()) : "") + ".",
                !change.keepsRows()));
    }
}
