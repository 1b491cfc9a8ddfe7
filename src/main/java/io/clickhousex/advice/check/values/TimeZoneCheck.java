package io.clickhousex.advice.check.values;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Names the zone of times that are not in UTC, since their text carries no offset. */
public final class TimeZoneCheck implements ColumnTypeCheck {
    private static final Pattern UTC = Pattern.compile("(Etc/)?(UTC|UCT|Universal|Zulu|Greenwich|GMT([+-]?0)?)");

    @Override
    public Optional<String> note(ReadOutcome result, CheckedQuery query) {
        Map<String, Set<String>> columnsByZone = new LinkedHashMap<>();
        for (ResultColumn column : result.columns()) {
            column.dataType()
                    .nested()
                    .filter(type -> type.name().startsWith("DateTime") && !AggregateStateMask.holdsState(column))
                    .map(type -> type.timeZone().orElse(result.timeZone()))
                    .filter(zone -> !UTC.matcher(zone).matches() && !isNamedBy(query.statement(), zone))
                    .forEach(zone -> columnsByZone
                            .computeIfAbsent(zone, unused -> new LinkedHashSet<>())
                            .add(NoteText.brief(column.name())));
        }
        List<String> zones = columnsByZone.entrySet().stream()
                .map(zone -> zone.getKey() + " (" + NoteText.some(List.copyOf(zone.getValue())) + ")")
                .toList();
        return zones.isEmpty()
                ? Optional.empty()
                : Optional.of("Times are in " + NoteText.some(zones) + "; toTimeZone(…, 'UTC') converts them.");
    }

    private static boolean isNamedBy(ReadStatement statement, String zone) {
        return statement.text().contains(SqlQuoting.literal(zone))
                || statement.parameters().containsValue(zone)
                || statement.settings().containsValue(zone);
    }
}
