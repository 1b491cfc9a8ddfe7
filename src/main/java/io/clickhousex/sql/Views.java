package io.clickhousex.sql;

import java.util.Optional;

/** What the guard needs from the catalogue. */
@FunctionalInterface
public interface Views {
    Views NONE = (database, name) -> false;

    /** Asked only for a name that is called where a table stands and is not a table function known to the guard. */
    boolean isParameterisedView(Optional<String> database, String name);
}
