package io.clickhousex.advice.change;

import io.clickhousex.sql.change.Change;
import java.util.stream.Stream;

/** One way in which one kind of change can do damage. A harmless change gets no finding. */
public interface ChangeHazard<C extends Change> {
    Class<C> kind();

    /** What it finds out, to follow "Not measured:". */
    String subject(C change);

    /** Whether the change counts as destructive when this cannot be measured. */
    default boolean couldHarm(C change) {
        return true;
    }

    /** Throws a {@link UserException} if a read is refused or late. */
    Stream<ChangeFinding> inspect(C change, ChangeProbe probe);
}
