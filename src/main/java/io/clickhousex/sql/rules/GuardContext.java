package io.clickhousex.sql.rules;

import io.clickhousex.config.dsn.EmbeddedDsn;
import java.util.Optional;

/** What the guard needs from the catalogue and the profile. */
@FunctionalInterface
public interface GuardContext {
    GuardContext NONE = (database, name) -> false;

    /** Asked only for a name that is called where a table stands and is not a table function known to the guard. */
    boolean isParameterisedView(Optional<String> database, String name);

    /** Present on an embedded profile, whose reads may reach what its DSN allows. */
    default Optional<EmbeddedDsn> embedded() {
        return Optional.empty();
    }

    /** Whether a read may close with a SETTINGS clause of allowed names. */
    default boolean takesQuerySettings() {
        return false;
    }

    /** The login's {@code max_query_size}. Asked only for a long statement. */
    default long maxQueryBytes() {
        return Long.MAX_VALUE;
    }
}
