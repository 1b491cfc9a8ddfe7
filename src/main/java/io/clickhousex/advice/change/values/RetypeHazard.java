package io.clickhousex.advice.change.values;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.TargetRows;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.change.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The stored values that a column's new type would change, or could not take. */
public final class RetypeHazard implements ChangeHazard<Change.ColumnRetype> {

    @Override
    public Class<Change.ColumnRetype> kind() {
        return Change.ColumnRetype.class;
    }

    @Override
    public String subject(Change.ColumnRetype change) {
        return "which values of " + NoteText.identifier(change.column()) + " fit " + NoteText.brief(change.type());
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.ColumnRetype change, ChangeProbe probe) {
        TableInfo table = probe.table(change.target().table());
        return table.columns().stream()
                .filter(column ->
                        column.name().equals(change.column()) && !column.type().equals(change.type()))
                .map(column -> new ValueConversion(column.name(), column.type(), probe.typeName(change.type())))
                .filter(conversion -> !conversion.keepsAll())
                .flatMap(conversion -> measure(change, conversion, probe));
    }

    private static Stream<ChangeFinding> measure(
            Change.ColumnRetype change, ValueConversion conversion, ChangeProbe probe) {
        TargetRows rows = probe.rows(change.target());
        if (!(rows.areItsOwn() || rows.table().engine().equals("Distributed")) || rows.total() == 0) {
            return Stream.empty();
        }
        ValueConversion.Outcome outcome =
                ValueConversion.measure(probe, rows.from(), List.of(conversion)).get(0);
        String column = NoteText.identifier(change.column());
        String type = NoteText.brief(conversion.toType());
        String unreadable = " The column would be left unreadable.";
        List<String> effects = new ArrayList<>();
        if (!outcome.error().isEmpty()) {
            effects.add(column + " fails to convert to " + type + ": " + outcome.error()
                    + ". How many values fail was not measured." + unreadable);
        }
        if (outcome.failed() > 0) {
            boolean becomesNull = conversion.givesNullForMisfits();
            effects.add(column + (becomesNull ? " becomes NULL as " : " fails to convert to ") + type + " in "
                    + rows.share(outcome.failed()) + ", such as " + outcome.failure() + "."
                    + (becomesNull ? "" : unreadable));
        }
        if (outcome.changed() > 0) {
            effects.add(type + " changes " + column + " in " + rows.share(outcome.changed()) + ": " + outcome.change()
                    + ".");
        }
        if (outcome.nulls() > 0) {
            effects.add(column + " is NULL in " + rows.share(outcome.nulls())
                    + (change.hasDefault() ? ", which get the default." : ", which " + type + " cannot hold."));
        }
        return effects.stream().map(ChangeFinding::harm);
    }
}
