package io.clickhousex.advice.change.values;

import static io.clickhousex.advice.change.ChangeFinding.figure;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.sql.lex.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells which values of a select the columns that store them would change, or could not take. */
enum WrittenValues {
    INSERTED(" inserted values", " The insert would fail, and may leave some rows written."),
    /** The rows that a materialised view's source has now stand for those to come. */
    OF_VIEW(" values that the view gives for today's rows", " A write of such a row through the view would fail.");

    private final String noun;
    private final String fails;

    WrittenValues(String noun, String fails) {
        this.noun = noun;
        this.fails = fails;
    }

    Stream<ChangeFinding> measure(String select, InsertColumns columns, ChangeProbe probe) {
        List<ValueConversion> all = columns.conversions();
        List<Integer> narrowing = IntStream.range(0, all.size())
                .filter(i -> !all.get(i).keepsAll())
                .boxed()
                .toList();
        if (narrowing.isEmpty()) {
            return Stream.empty();
        }
        List<ValueConversion.Outcome> outcomes = ValueConversion.measure(
                probe,
                ChangeProbe.subquery(select),
                narrowing.stream().map(all::get).toList());
        return IntStream.range(0, narrowing.size())
                .boxed()
                .flatMap(i -> describe(
                        columns.filled().get(narrowing.get(i)).name(), all.get(narrowing.get(i)), outcomes.get(i)));
    }

    private Stream<ChangeFinding> describe(String name, ValueConversion conversion, ValueConversion.Outcome outcome) {
        DataType to = conversion.to();
        String column = NoteText.identifier(name) + " " + NoteText.brief(conversion.toType());
        String values = " of " + figure(outcome.total()) + noun;
        // An insert that fails is seen at once, but a view fails the inserts of others.
        boolean breaksInserts = this == OF_VIEW;
        List<ChangeFinding> findings = new ArrayList<>();
        if (!outcome.error().isEmpty()) {
            findings.add(new ChangeFinding(
                    "A value does not fit " + column + ": " + outcome.error() + "." + fails, breaksInserts));
        }
        if (outcome.failed() > 0) {
            findings.add(new ChangeFinding(
                    figure(outcome.failed()) + values + " do not fit " + column + ", such as " + outcome.failure() + "."
                            + (conversion.givesNullForMisfits() ? " They become NULL." : fails),
                    conversion.givesNullForMisfits() || breaksInserts));
        }
        if (outcome.overflowed() > 0) {
            // A write clamps a time that a cast wraps around, so we do not say what it becomes.
            findings.add(ChangeFinding.harm(figure(outcome.overflowed()) + values + " are out of range for " + column
                    + ", such as " + outcome.overflow() + ". They would be stored wrongly."));
        } else if (outcome.changed() > 0) {
            // Whoever fills a coarser column means its values to be rounded.
            boolean rounds = to.isFloat()
                    || to.isDecimal()
                    || (to.isTemporal() && conversion.from().isDateTime());
            findings.add(new ChangeFinding(
                    figure(outcome.changed()) + values + " change in " + column + ": " + outcome.change() + ".",
                    !rounds));
        }
        if (outcome.nulls() > 0) {
            findings.add(new ChangeFinding(
                    figure(outcome.nulls()) + values + " are NULL, "
                            + (breaksInserts
                                    ? "which " + column + " cannot hold." + fails
                                    : "and get the default of " + column + "."),
                    breaksInserts));
        }
        return findings.stream();
    }
}
