package io.clickhousex.advice.check.filters;

import static io.clickhousex.advice.model.SqlFragment.sql;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Comparison;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.core.Json;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A filter on text misses the values that differ from its own only in case or spaces, or lists one with a slip. */
public final class FilterSpellingCheck implements Check {
    private static final int MOST_VALUES = 3;
    private static final int MOST_MEMBERS = 50;

    /** Among short or numbered codes, one edit leads to another code. */
    private static final Pattern WORD = Pattern.compile("\\D{5,}");

    private record Spelling(String text, long rows, boolean isSlip) {}

    @Override
    public boolean suspects(CheckedQuery query) {
        String word = "'\\S*\\p{L}\\S*'";
        return query.words()
                        .has("(!?==?|< ?>|in( [(\\[])?|has(any)? \\( \\S+( \\. \\S+)? ,( \\[)?) " + word + "|" + word
                                + " !? ?==?")
                && query.words().namesColumn(type -> type.contains("String", "Enum8", "Enum16"));
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        Map<List<Object>, List<Comparison>> byValue = new LinkedHashMap<>();
        for (QueryTree.CallSite site : query.tree().calls()) {
            Comparison.of(site.call())
                    .filter(test -> test.isOfText()
                            && test.call().calls("(not)?equals|(global)?(not)?(null)?in|has(Any)?")
                            && !test.value().spansRows())
                    // The check of byte functions has said it.
                    .filter(test -> !(test.value().calls("lower|upper") && query.isKnownToMislead()))
                    .ifPresent(test -> byValue.computeIfAbsent(
                                    List.of(site.select().id(), test.value()), unused -> new ArrayList<>())
                            .add(test));
        }
        return byValue.values().stream()
                .limit(MOST_VALUES)
                .flatMap(tests -> query
                        .tree()
                        .selects()
                        .filter(select -> select.calls().anyMatch(tests.get(0).call()::equals))
                        .findFirst()
                        .flatMap(select -> judge(query, select, tests))
                        .stream());
    }

    private static Optional<Note> judge(CheckedQuery query, Select select, List<Comparison> tests) {
        List<String> members = tests.stream()
                .flatMap(test -> test.constant().texts().stream())
                .distinct()
                .toList();
        // Whoever types the stray space knows of it.
        if (members.size() > MOST_MEMBERS
                || members.stream().noneMatch(member -> member.codePoints().anyMatch(Character::isLetter))
                || members.stream().anyMatch(member -> !member.equals(member.strip()))) {
            return Optional.empty();
        }
        Comparison first = tests.get(0);
        // A lone value with a slip matches nothing, which another check explains.
        boolean seeksSlips = members.size() > 1 || first.call().calls("(global)?not.*");
        List<Spelling> found = query.probe(sql -> probe(sql, select, tests, members, seeksSlips)).stream()
                .flatMap(row -> Json.tree(row.text(0)).valueStream())
                .map(value -> new Spelling(
                        value.path(0).asText(),
                        value.path(1).asLong(),
                        value.path(2).asInt() == 1))
                .toList();
        List<Spelling> missed = found.stream()
                .filter(value -> !value.isSlip() && !members.contains(value.text()))
                .toList();
        if (!missed.isEmpty()) {
            String lower = members.stream().allMatch(StringUtils::isAsciiPrintable) ? "lower" : "lowerUTF8";
            return Optional.of(Note.measured(first.call().shown() + " overlooks " + described(missed) + ". "
                    + (first.value().type().is("String")
                            ? "Compare " + lower + "(trim(" + first.value().shown()
                                    + ")) with lower case, or list every spelling."
                            : "List every spelling.")));
        }
        return members.stream()
                .filter(member -> WORD.matcher(member).matches()
                        && found.stream().noneMatch(value -> value.text().equals(member)))
                .flatMap(member -> found.stream()
                        .filter(value -> value.isSlip() && value.text().regionMatches(true, 0, member, 0, 1))
                        .limit(1)
                        .map(value ->
                                Note.measured("No " + first.value().shown() + " here is " + NoteText.quoted(member)
                                        + ", but there are " + described(List.of(value)) + ". Mend the spelling.")))
                .findFirst();
    }

    private static String described(List<Spelling> values) {
        return CompactText.count(values.stream().mapToLong(Spelling::rows).sum(), "row") + " spelt "
                + values.stream()
                        .limit(3)
                        .map(value -> NoteText.quoted(value.text()))
                        .collect(joining(", "));
    }

    /** Gives each value that is like a member, its rows, and whether it is one edit away. */
    private static String probe(
            SqlWriter sql, Select select, List<Comparison> tests, List<String> members, boolean seeksSlips) {
        String folded =
                (members.stream().allMatch(StringUtils::isAsciiPrintable) ? "lower" : "lowerUTF8") + "(trimBoth(v))";
        String wanted = members.stream()
                .map(member -> SqlQuoting.literal(member.toLowerCase(Locale.ROOT)))
                .collect(joining(", ", "[", "]"));
        Expression subject = tests.get(0).subject();
        return """
            SELECT toJSONString(groupArray(100)([v, toString(n), toString(NOT has(%1$s, %2$s))])) FROM (
                SELECT v, count() AS n FROM (SELECT %3$s AS v %4$s) %5$s ORDER BY n DESC, v)""".formatted(
                wanted,
                folded,
                sql.of(subject.type().is("String") ? subject : sql("toString(%s)", subject)),
                sql.rowsBefore(select, tests.stream().map(Comparison::call).toList()),
                seeksSlips
                        ? "GROUP BY v HAVING arrayExists(m -> damerauLevenshteinDistance(left(ifNull(" + folded
                                + ", ''), 100), m) <= 1, " + wanted + ")"
                        : "WHERE " + folded + " IN " + wanted + " GROUP BY v");
    }
}
