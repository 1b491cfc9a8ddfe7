package io.clickhousex.advice.check;

import io.clickhousex.catalog.CompactText;
import java.util.Optional;

/**
 * What a mend changes, once it is known not to be harmless.
 *
 * @param rows in how many the two expressions differ, or 0 if that could not be measured
 * @param example a value from one of those rows
 */
public record MendEffect(long rows, String example, ResultChange change) {
    public boolean isMeasured() {
        return rows > 0;
    }

    /** Such as "12 rows". */
    public String rowCount() {
        return CompactText.count(rows, "row");
    }

    /** For a check whose suspicion is strong enough to mention without a figure. */
    public Note note(String measuredCause, String possibleCause, String mend) {
        return isMeasured()
                ? Note.measured(measuredCause + " " + mend + change.sentence())
                : Note.possible(possibleCause + " " + mend);
    }

    public Optional<Note> noteIfMeasured(String cause, String mend) {
        return isMeasured() ? Optional.of(note(cause, "", mend)) : Optional.empty();
    }
}
