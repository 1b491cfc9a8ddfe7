package io.clickhousex.advice.change.values;

import static io.clickhousex.advice.change.ChangeFinding.figure;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
        return InsertColumns.of(change, probe).filter(InsertColumns::pairUp).stream()
                .flatMap(columns -> measure(change, columns, probe));
    }

    private static Stream<ChangeFinding> measure(Change.InsertSelect change, InsertColumns columns, ChangeProbe probe) {
        List<ValueConversion> all = IntStream.range(0, columns.given().size())
                .mapToObj(i -> new ValueConversion(
                        columns.given().get(i).name(),
                        columns.given().get(i).type(),
                        columns.filled().get(i).type()))
                .toList();
        List<Integer> narrowing = IntStream.range(0, all.size())
                .filter(i -> !all.get(i).keepsAll())
                .boxed()
                .toList();
        if (narrowing.isEmpty()) {
            return Stream.empty();
        }
        List<ValueConversion.Outcome> outcomes = ValueConversion.measure(
                probe,
                ChangeProbe.subquery(change.select()),
                narrowing.stream().map(all::get).toList());
        return IntStream.range(0, narrowing.size())
                .boxed()
                .flatMap(i -> describe(
                        columns.filled().get(narrowing.get(i)).name(), all.get(narrowing.get(i)), outcomes.get(i)));
    }

    private static Stream<ChangeFinding> describe(
            String name, ValueConversion conversion, ValueConversion.Outcome outcome) {
        DataType to = conversion.to();
        String column = NoteText.identifier(name) + " " + NoteText.brief(conversion.toType());
        String values = " of " + figure(outcome.total()) + " inserted values";
        String fails = " The insert would fail, and may leave some rows written.";
        List<ChangeFinding> findings = new ArrayList<>();
        if (!outcome.error().isEmpty()) {
            findings.add(ChangeFinding.note("A value does not fit " + column + ": " + outcome.error() + "." + fails));
        }
        if (outcome.failed() > 0) {
            findings.add(new ChangeFinding(
                    figure(outcome.failed()) + values + " do not fit " + column + ", such as " + outcome.failure() + "."
                            + (conversion.givesNullForMisfits() ? " They become NULL." : fails),
                    conversion.givesNullForMisfits()));
        }
        if (outcome.changed() > 0) {
            // Whoever fills a coarser column means its values to be rounded.
            boolean rounds = to.isFloat()
                    || to.isDecimal()
                    || (to.isTemporal() && conversion.from().isDateTime());
            findings.add(new ChangeFinding(
                    figure(outcome.changed()) + values + " change in " + column + ": " + outcome.change() + ".",
                    !rounds));
        }
        if (outcome.nulls() > 0) {
            findings.add(ChangeFinding.note(
                    figure(outcome.nulls()) + values + " are NULL, and get the default of " + column + "."));
        }
        return findings.stream();
    }
}
