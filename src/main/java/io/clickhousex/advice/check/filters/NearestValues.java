package io.clickhousex.advice.check.filters;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The probe for the real values or keys that are most like a typed one. */
final class NearestValues {
    private NearestValues() {}

    /** Gives how many were found in the first million rows, and those as JSON. A value that holds the typed text comes first, then the fewest edits. */
    static String select(String value, String rows, List<String> typed) {
        String wanted = SqlQuoting.literal(StringUtils.left(
                typed.stream().findFirst().orElse("").replace("%", "").strip().toLowerCase(Locale.ROOT), 100));
        return """
            SELECT count(), toJSONString(groupArray(v)) FROM (
                SELECT leftUTF8(toString(raw), 100) AS v FROM (SELECT %1$s AS raw %2$s LIMIT 1000000) WHERE isNotNull(raw) GROUP BY v
                ORDER BY lowerUTF8(trimBoth(v)) != %3$s, position(lowerUTF8(v), %3$s) = 0, editDistance(lowerUTF8(v), %3$s), count() DESC, v LIMIT 4)""".formatted(value, rows, wanted);
    }

    static String shown(ProbeRow row) {
        return row.texts(1).stream().map(NoteText::quoted).collect(joining(", "));
    }
}
