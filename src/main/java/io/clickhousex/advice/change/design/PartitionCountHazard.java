package io.clickhousex.advice.change.design;

import static io.clickhousex.advice.change.ChangeFinding.figure;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TtlRule;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parts of different partitions never merge, so a fine partition key leaves too many. */
public final class PartitionCountHazard implements ChangeHazard<Change.NewTable> {

    /** ClickHouse's default for {@code max_partitions_per_insert_block}. */
    private static final int MOST_IN_AN_INSERT = 100;

    /** What ClickHouse's manual advises for a whole table. */
    private static final int MOST_IN_A_TABLE = 1_000;

    private static final int HOURS_IN_A_YEAR = 8_760;
    private static final Pattern COARSE = Pattern.compile("(?i)week|month|quarter|year");
    private static final Pattern IDENTIFIER =
            Pattern.compile("(?i:(.*_)?(id|uuid|guid|email|url|ip|hash|token))|.*[a-z](Id|ID)");

    @Override
    public Class<Change.NewTable> kind() {
        return Change.NewTable.class;
    }

    @Override
    public String subject(Change.NewTable change) {
        return "how many partitions the key makes";
    }

    @Override
    public boolean couldHarm(Change.NewTable change) {
        return false;
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.NewTable change, ChangeProbe probe) {
        TokenSpan key = change.layout().partitionKey();
        if (key.elements().isEmpty()) {
            return Stream.empty();
        }
        PlannedRows planned = new PlannedRows(change, probe);
        Optional<ProbeRow> real = planned.measure("uniqExact(" + PlannedRows.tuple(key) + ")");
        Optional<String> count = real.filter(row -> row.number(1) > MOST_IN_AN_INSERT)
                .map(row -> figure(row.number(1)) + " partitions of these " + figure(row.number(0)) + " rows")
                .or(() -> onMadeUpRows(planned, planned.resolved(key), real.isEmpty()));
        return count.stream()
                .map(made -> ChangeFinding.note("PARTITION BY " + NoteText.brief(key.text()) + " makes " + made
                        + ". Their parts never merge, and an insert into over " + MOST_IN_AN_INSERT
                        + " fails. Partition by month, or not at all."));
    }

    /** The engine works the key out for each hour of the last year, with identifiers that differ from row to row. */
    private static Optional<String> onMadeUpRows(PlannedRows planned, TokenSpan key, boolean guessesIdentifiers) {
        Map<String, String> types = planned.types();
        List<TtlRule> ttl = TtlRule.in(planned.table().layout().ttl());
        List<String> used = planned.columnsIn(key);
        List<String> times = used.stream()
                .filter(name -> isTime(types.getOrDefault(name, ""))
                        && !COARSE.matcher(name).find())
                .toList();
        List<String> unique = used.stream()
                .filter(name -> guessesIdentifiers && isIdentifier(name, types.getOrDefault(name, "")))
                .toList();
        List<String> others = used.stream()
                .filter(name -> !times.contains(name) && !unique.contains(name))
                .toList();
        if (times.isEmpty() && unique.isEmpty()) {
            return Optional.empty();
        }
        String columns = Stream.concat(
                        used.stream(),
                        planned.columnsIn(planned.table().layout().ttl()).stream())
                .distinct()
                .map(name -> madeUp(types.getOrDefault(name, ""), unique.contains(name), others.contains(name)) + " AS "
                        + SqlQuoting.identifier(name))
                .collect(joining(", "));
        long partitions = planned.probe()
                .row("SELECT uniqExact(%s) FROM (SELECT %s FROM (SELECT arrayJoin(range(%d)) AS _hour))%s"
                        .formatted(
                                PlannedRows.tuple(key),
                                columns,
                                HOURS_IN_A_YEAR,
                                ttl.isEmpty() ? "" : " WHERE NOT (" + TtlRule.anyOf(ttl) + ")"))
                .number(0);
        boolean isBounded = (times.isEmpty() || !ttl.isEmpty()) && others.isEmpty();
        if (partitions <= (isBounded ? MOST_IN_A_TABLE : MOST_IN_AN_INSERT)) {
            return Optional.empty();
        }
        return Optional.of(
                !unique.isEmpty() && partitions > MOST_IN_A_TABLE
                        ? "a partition for each value of " + NoteText.some(unique)
                        : (partitions == HOURS_IN_A_YEAR ? "at least " : "") + figure(partitions) + " partitions a year"
                                + (others.isEmpty() ? "" : " for each value of " + NoteText.some(others)));
    }

    private static String madeUp(String type, boolean isUnique, boolean isConstant) {
        String name = SqlQuoting.literal(type);
        if (isTime(type) && !isConstant) {
            return "CAST(toStartOfDay(now()) - 1 - _hour * 3600, " + name + ")";
        }
        return !isUnique
                ? "defaultValueOfTypeName(" + name + ")"
                : "CAST(" + (DataType.of(type).is("UUID") ? "generateUUIDv4(_hour)" : "toUInt32(_hour)") + ", " + name
                        + ")";
    }

    private static boolean isTime(String type) {
        return DataType.of(type).unwrapped().family().startsWith("DATE");
    }

    private static boolean isIdentifier(String name, String type) {
        String family = DataType.of(type).unwrapped().family();
        return !type.contains("LowCardinality")
                && (family.matches("UUID|FLOAT\\d+")
                        || (IDENTIFIER.matcher(name).matches() && family.matches("U?INT(32|64|128|256)|STRING|IPV4")));
    }
}
