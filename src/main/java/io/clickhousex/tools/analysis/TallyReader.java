package io.clickhousex.tools.analysis;

import static io.clickhousex.tools.analysis.SummarySource.IN_FOCUS;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.tools.analysis.ColumnBreakdown.Kind;
import io.clickhousex.tools.analysis.ColumnFigures.Figure;
import io.clickhousex.tools.analysis.GroupTally.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Counts all breakdowns in two reads: one groups by whole values, and one takes each row apart. Both give groups of
 * (id, key, value, example, n, hits), where id is the breakdown's index, and ClickHouse then picks the few worth sending.
 *
 * @param expected the totals of the first read, which only guide that choice
 */
record TallyReader(SummarySource source, List<ColumnBreakdown> breakdowns, RowGroup expected) {
    /** Enough for every bucket of a {@link TimeScale}. */
    static final int MAX_GROUPS = 4_000;

    static final int MAX_KEYS = 300;

    /** The id of the group that holds every row. A result may change between reads, so each has its own. */
    private static final int WHOLE = -1;

    private static final int JSON_DEPTH = 4;

    /** By their numbers in the query. */
    private static final List<Form> FORMS = List.of(Form.VALUE, Form.PATTERN, Form.RANGE);

    /** A key's number, rounded down to two digits, since no earlier read knows the keys or their quantiles. */
    private static final String RANGE =
            "toString(toFloat32(floor(round(_summary_number / (exp10(floor(log10(greatest(abs(_summary_number), 1e-30))) - 1) AS step), 12)) * step))";

    List<GroupTally> read() {
        List<GroupTally> tallies = new ArrayList<>();
        if (ids(kind -> !kind.inParts()).findAny().isPresent()) {
            tallies.addAll(tallies(wholeValues()));
        }
        if (ids(Kind::inParts).findAny().isPresent()) {
            tallies.addAll(tallies(flattened(parts())));
        }
        return tallies;
    }

    private String wholeValues() {
        return """
                SELECT multiIf(%s, %d) AS id, '' AS key, multiIf(%s, '') AS value, '' AS example, count() AS n, countIf(f) AS hits
                FROM (SELECT %s, %s AS f FROM %s) GROUP BY GROUPING SETS (%s, ())""".formatted(
                        forWholeValues("grouping(k%1$d) = 0, %1$d"),
                        WHOLE,
                        forWholeValues("id = %1$d, CAST(toString(k%1$d) AS Nullable(String))"),
                        forWholeValues("materialize(%2$s) AS k%1$d"),
                        IN_FOCUS,
                        source.rows(),
                        forWholeValues("(k%1$d)"));
    }

    private String forWholeValues(String format) {
        return ids(kind -> !kind.inParts())
                .mapToObj(id -> format.formatted(id, breakdowns.get(id).sql()))
                .collect(joining(", "));
    }

    private String parts() {
        String parts = ids(Kind::inParts)
                .mapToObj(id -> {
                    String sql = breakdowns.get(id).sql();
                    String text = "ifNull(" + sql + ", '')";
                    return breakdowns.get(id).kind() == Kind.PATTERNS
                            ? "[(if(isNull(%s), %d, %d), '', %s, %s)]"
                                    .formatted(sql, WHOLE - 1, id, TextPatterns.withoutDigits(text), text)
                            : "arrayMap(p -> (%d, p.1, p.2, ''), %s)".formatted(id, sql);
                })
                .collect(joining(", "));
        return """
                SELECT part.1 AS id, part.2 AS key, part.3 AS value, any(part.4) AS example, count() AS n, countIf(%s) AS hits
                FROM %s ARRAY JOIN CAST(arrayConcat([(%d, '', '', '')], %s) AS Array(Tuple(Int16, String, String, String))) AS part
                GROUP BY id, key, value""".formatted(IN_FOCUS, source.rows(), WHOLE, parts);
    }

    /** Opens nested objects after grouping, so once for each distinct one. A string keeps its first quote as a mark. */
    private String flattened(String groups) {
        if (ids(Kind.JSON_KEYS::equals).findAny().isEmpty()) {
            return groups;
        }
        String isJson = isOf(Kind.JSON_KEYS::equals);
        String opened = groups;
        for (int depth = 1; depth < JSON_DEPTH; depth++) {
            opened = """
                    SELECT id, pair.1 AS key, pair.2 AS value, example, n, hits FROM (SELECT * EXCEPT (key, value),
                      if(%s AND startsWith(value, '{"'), arrayMap(p -> (concat(key, '.', p.1), p.2), JSONExtractKeysAndValuesRaw(value)),
                        [(key, value)]) AS pairs FROM (%s)) ARRAY JOIN pairs AS pair""".formatted(isJson, opened);
        }
        return """
                SELECT id, key, if(%s AND startsWith(raw, '"'), concat('"', JSONExtractString(raw)), raw) AS value, example, n, hits
                FROM (SELECT * EXCEPT value, value AS raw FROM (%s))""".formatted(isJson, opened);
    }

    /** Adds up the groups of each pattern and range. Masking after grouping runs the costly expression once for each group. */
    private String inEachForm(String groups) {
        return """
                WITH %s AS _summary_pattern, ifNull(toFloat64OrNull(replaceOne(plain, '"', '')), nan) AS _summary_number
                SELECT id, key, form, multiIf(form = 0, plain, form = 2, %s, %s_summary_pattern) AS shown,
                  min(if(form = 1, leftUTF8(if(example = '', plain, example), 240), '')) AS instance, sum(n) AS size, sum(hits) AS focused
                FROM (SELECT * EXCEPT value, assumeNotNull(value) AS plain FROM (%s) WHERE isNotNull(value) AND id >= %d)
                ARRAY JOIN multiIf(%s, [1], %s OR (%s AND countSubstrings(plain, ' ') > 1), [0, 1], %s AND abs(_summary_number) < 1e30, [0, 2], [0]) AS form
                GROUP BY id, key, form, shown""".formatted(
                        TextPatterns.masked("plain"),
                        RANGE,
                        widenedPatterns(),
                        groups,
                        WHOLE,
                        isOf(Kind.PATTERNS::equals),
                        isOf(Kind.VALUES_AND_PATTERNS::equals),
                        isOf(Kind::hasKeys),
                        isOf(kind -> kind.hasKeys() && expected.hits() > 0));
    }

    private String widenedPatterns() {
        return ids(kind -> kind == Kind.PATTERNS || kind == Kind.VALUES_AND_PATTERNS)
                .mapToObj(id -> TextPatterns.widened(
                        "id = " + id,
                        "_summary_pattern",
                        breakdowns.get(id).column().text(Figure.SOME_PATTERNS)))
                .collect(joining());
    }

    private String selection(String groups) {
        double share = (double) expected.hits() / expected.rows();
        String deviance = share == 0 || share == 1
                ? "0"
                : "focused * log(greatest(focused, 1) / size / %s) + (size - focused) * log(greatest(size - focused, 1) / size / %s)"
                        .formatted(share, 1 - share);
        return """
                SELECT toJSONString(groupArray(tally)) FROM (SELECT * FROM (
                  SELECT (id, key, form, count() OVER (PARTITION BY id, form), count(), sum(size), sum(focused),
                    arraySlice(groupArraySortedIf(%1$d)((-size, entry), form > 0 OR %2$s OR size * 10000 >= %3$d),
                      1, if((%2$s OR form = 2 OR (form = 1 AND key = '')) AND count() <= %1$d, %1$d, 30)),
                    groupArraySortedIf(10)((size, entry), form = 1),
                    groupArraySortedIf(8)((-deviance, entry), deviance > 2)) AS tally,
                    greatest(sum(size) / %3$d, sum(focused) / %6$d) AS reach, id, key, form
                  FROM (SELECT *, (if(lengthUTF8(shown) > 240, leftUTF8(shown, 120) || '…' || rightUTF8(shown, 119), shown), size, focused, instance) AS entry, %4$s AS deviance FROM (%5$s))
                  GROUP BY id, key, form)
                ORDER BY id, reach DESC, key, form LIMIT %7$d BY id, form)""".formatted(
                        MAX_GROUPS,
                        isOf(kind -> kind == Kind.RANGES || kind == Kind.TIMES),
                        expected.rows(),
                        deviance,
                        inEachForm(groups),
                        Math.max(1, expected.hits()),
                        MAX_KEYS);
    }

    private List<GroupTally> tallies(String groups) {
        List<JsonNode> rows =
                Json.tree(source.oneRow(selection(groups)).get(0)).valueStream().toList();
        RowGroup whole = rows.stream()
                .filter(row -> row.get(0).asInt() == WHOLE)
                .findAny()
                .map(TallyReader::counted)
                .orElseThrow(SummarySource::cutShort);
        return rows.stream()
                .filter(row -> row.get(0).asInt() != WHOLE)
                .map(row -> new GroupTally(
                        breakdowns.get(row.get(0).asInt()),
                        row.get(1).asText(),
                        row.get(3).asLong(),
                        FORMS.get(row.get(2).asInt()),
                        row.get(4).asLong(),
                        counted(row),
                        whole,
                        groups(row.get(7)),
                        groups(row.get(8)),
                        groups(row.get(9))))
                .toList();
    }

    private static RowGroup counted(JsonNode row) {
        return new RowGroup(row.get(5).asLong(), row.get(6).asLong());
    }

    private static List<RowGroup> groups(JsonNode ranked) {
        return ranked.valueStream()
                .map(pair -> pair.get(1))
                .map(entry -> new RowGroup(
                        entry.get(0).asText(),
                        entry.get(1).asLong(),
                        entry.get(2).asLong(),
                        entry.get(3).asText()))
                .toList();
    }

    private IntStream ids(Predicate<Kind> wanted) {
        return IntStream.range(0, breakdowns.size())
                .filter(id -> wanted.test(breakdowns.get(id).kind()));
    }

    private String isOf(Predicate<Kind> wanted) {
        String ids = ids(wanted).mapToObj(String::valueOf).collect(joining(", "));
        return ids.isEmpty() ? "0" : "(id IN (" + ids + "))";
    }
}
