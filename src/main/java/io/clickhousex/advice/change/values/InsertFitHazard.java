package io.clickhousex.advice.change.values;

import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.sql.change.Change;
import java.util.stream.Stream;

/** The values of a select that the table's columns would change, or could not take. */
public final class InsertFitHazard implements ChangeHazard<Change.InsertSelect> {

    @Override
    public Class<Change.InsertSelect> kind() {
        return Change.InsertSelect.class;
    }

    @Override
    public String subject(Change.InsertSelect change) {
        return "whether the inserted values fit";
    }

    @Override
    public boolean couldHarm(Change.InsertSelect change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.InsertSelect change, ChangeProbe probe) {
        return Stream.of(InsertColumns.of(change, probe))
                .filter(InsertColumns::pairUp)
                .flatMap(columns -> WrittenValues.INSERTED.measure(change.select(), columns, probe));
    }
}
