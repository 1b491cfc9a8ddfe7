package io.clickhousex.advice.change.values;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.sql.change.Change;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An insert fills columns by position, whatever the select calls them. */
public final class InsertOrderHazard implements ChangeHazard<Change.InsertSelect> {

    @Override
    public Class<Change.InsertSelect> kind() {
        return Change.InsertSelect.class;
    }

    @Override
    public String subject(Change.InsertSelect change) {
        return "the order of the inserted columns";
    }

    @Override
    public boolean couldHarm(Change.InsertSelect change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.InsertSelect change, ChangeProbe probe) {
        InsertColumns columns = InsertColumns.of(change, probe);
        return columns.pairUp()
                ? misplaced(columns)
                : Stream.of(ChangeFinding.note("The select gives "
                        + CompactText.count(columns.given().size(), "column") + " for the "
                        + columns.filled().size() + " to fill, so the insert fails."));
    }

    private static Stream<ChangeFinding> misplaced(InsertColumns columns) {
        List<String> given =
                columns.given().stream().map(output -> plain(output.name())).toList();
        List<String> filled =
                columns.filled().stream().map(column -> plain(column.name())).toList();
        List<String> misplaced = IntStream.range(0, given.size())
                .filter(i -> !given.get(i).equals(filled.get(i)) && filled.contains(given.get(i)))
                // A column may also be copied into a second one.
                .filter(i -> !given.get(filled.indexOf(given.get(i))).equals(given.get(i)))
                .mapToObj(i -> NoteText.identifier(columns.given().get(i).name()) + " goes into "
                        + NoteText.identifier(columns.filled().get(i).name()))
                .toList();
        return misplaced.isEmpty()
                ? Stream.empty()
                : Stream.of(
                        ChangeFinding.note("Columns are filled by position, not by name: " + NoteText.some(misplaced)
                                + ". If that is wrong, list the columns after the table in the select's order."));
    }

    /** Without a table's alias, and alike for {@code userId} and {@code user_id}. */
    private static String plain(String name) {
        return name.replaceFirst("^\\w+\\.(?=\\w+$)", "").replace("_", "").toLowerCase(Locale.ROOT);
    }
}
