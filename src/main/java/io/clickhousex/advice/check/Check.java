package io.clickhousex.advice.check;

import java.util.stream.Stream;

/** Looks for one way in which a result can mislead. {@code StandardChecks} lists them. */
public interface Check {
    /** What it looks for, to follow "Not checked for". Empty where a suspicion alone is too weak to mention. */
    default String subject() {
        return "";
    }

    /** A second note of one kind mostly repeats the first. */
    default int maxNotes() {
        return 1;
    }

    /** Whether, without probes, its notes hold no value from the data. No other check runs under {@code free_sql=false}. */
    default boolean quotesNoData() {
        return false;
    }

    /** Whether the query is worth a closer look. This must ask for neither the tree nor a probe. */
    boolean suspects(CheckedQuery query);

    /** Throws a {@link io.clickhousex.core.UserException} if it cannot finish. The runner takes only as many notes as it needs. */
    Stream<Note> inspect(CheckedQuery query);
}
