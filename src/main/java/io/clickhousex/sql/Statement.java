package io.clickhousex.sql;

import java.util.Map;

/** One statement that has passed the guard. */
public sealed interface Statement permits ReadStatement, WriteStatement, KillStatement {
    /** The text to send as it is. */
    String text();

    /** The values that the text uses, each ready to be sent verbatim as the URL parameter {@code param_<name>}. */
    Map<String, String> parameters();
}
