package io.clickhousex.advice.check;

import io.clickhousex.advice.NoteText;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the zone of times that are not in UTC, since their text carries no offset. */
public final class TimeZoneCheck {
    /** Quoted text is matched first, so that an enum's label is not taken for a type. */
    private static final Pattern TIME = Pattern.compile(
            "'(?:[^'\\\\]|\\\\.)*+'|`(?:[^`\\\\]|\\\\.)*+`|\\b(DateTime(?:64)?)\\b(?! )(?:\\(\\d*(?:, )?(?:'([^']*)')?\\))?");

    private static final Pattern UTC = Pattern.compile("(Etc/)?(UTC|UCT|Universal|Zulu|Greenwich|GMT([+-]?0)?)");

    private TimeZoneCheck() {}

    public static Optional<String> note(ReadOutcome outcome) {
        Map<String, Set<String>> columnsByZone = new LinkedHashMap<>();
        for (ResultColumn column : outcome.columns()) {
            if (!column.type().contains("DateTime") || AggregateStateMask.holdsState(column)) {
                continue;
            }
            for (Matcher time = TIME.matcher(column.type()); time.find(); ) {
                String zone = Objects.requireNonNullElse(time.group(2), outcome.timeZone());
                if (time.group(1) != null && !UTC.matcher(zone).matches()) {
                    columnsByZone
                            .computeIfAbsent(zone, unused -> new LinkedHashSet<>())
                            .add(NoteText.brief(column.name()));
                }
            }
        }
        List<String> zones = columnsByZone.entrySet().stream()
                .map(zone -> zone.getKey() + " (" + NoteText.some(List.copyOf(zone.getValue())) + ")")
                .toList();
        return zones.isEmpty()
                ? Optional.empty()
                : Optional.of("Times are in " + NoteText.some(zones) + "; toTimeZone(…, 'UTC') converts them.");
    }
}
