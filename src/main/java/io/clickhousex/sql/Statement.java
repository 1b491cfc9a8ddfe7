package io.clickhousex.sql;

import java.util.List;
import java.util.Map;

/** One statement that has passed the guard. */
public sealed interface Statement permits ReadStatement, WriteStatement, KillStatement {
    /** The text to send as it is. */
    String text();

    /** The values that the text uses, each ready to be sent verbatim as the URL parameter {@code param_<name>}. */
    Map<String, String> parameters();

    /** The temporary tables that must be sent with it. */
    default List<InputTable> inputs() {
        return List.of();
    }

    /** The notes on those tables. */
    default List<String> inputNotes() {
        return inputs().stream()
                .flatMap(input -> input.notes().stream())
                .distinct()
                .toList();
    }
}
