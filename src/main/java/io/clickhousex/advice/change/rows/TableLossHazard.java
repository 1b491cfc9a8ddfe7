package io.clickhousex.advice.change.rows;

import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.sql.change.Change;
import java.util.List;
import java.util.stream.Stream;

/** The rows of a table that is dropped or replaced. */
public final class TableLossHazard implements ChangeHazard<Change.TableRemoval> {

    @Override
    public Class<Change.TableRemoval> kind() {
        return Change.TableRemoval.class;
    }

    @Override
    public String subject(Change.TableRemoval change) {
        return "the rows that " + change.verb() + " removes";
    }

    @Override
    public boolean couldHarm(Change.TableRemoval change) {
        return change.fate().losesRows();
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.TableRemoval change, ChangeProbe probe) {
        // A Memory table is empty when it is attached again.
        boolean forgets = change.fate() == Change.Fate.DETACHED
                && probe.table(change.target().table()).engine().equals("Memory");
        if (!couldHarm(change) && !forgets) {
            return Stream.empty();
        }
        TargetRows rows = probe.rows(change.target());
        long total = rows.areItsOwn() ? rows.total() : 0;
        return total == 0
                ? Stream.empty()
                : Stream.of(ChangeFinding.harm(change.verb() + " removes " + rows.share(total) + ", "
                        + rows.size(rows.matching(""), List.of()) + "."));
    }
}
