package io.clickhousex.tools.analysis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The patterns of a text: its lines with what varies masked. */
record TextPatterns(long count, long rows, List<RowGroup> largestFirst) {
    private static final String MASK = "<*>";

    /** An e-mail address, an IPv6 or MAC address, a word with a digit or of hexadecimal letters, and what is joined to it. */
    private static final String VARYING =
            "(?:\\B-)?\\b(?:[\\w.+-]+@[\\w.-]*\\w|(?:[0-9a-fA-F]{1,4}::?){3,}\\w+|\\w*\\d\\w*|[a-f]{6,}\\b|[A-F]{6,}\\b)"
                    + "(?:[.:,+]\\w*\\d\\w*|-\\w+)*";

    private static final Pattern WORD = Pattern.compile("\\p{L}(?:[\\p{L}_.-]*\\p{L})?");

    /** So many different words in one place are names, where fewer may be levels or verbs. */
    private static final int LEAST_VARIANTS = 20;

    /** A quick first step of {@link #masked}, after which few texts still differ. */
    static String withoutDigits(String sql) {
        return "replaceRegexpAll(" + sql + ", '[0-9][0-9A-Za-z_-]*', '0')";
    }

    static String masked(String sql) {
        return "replaceRegexpAll(" + withoutDigits(sql) + ", " + SqlQuoting.literal(VARYING) + ", '" + MASK + "')";
    }

    /** SQL for the patterns of a sample as JSON, if the column has so many values that its patterns may not be sent whole. */
    static String sampled(String distinct, String sample) {
        return "toJSONString(arraySlice(arrayDistinct(arrayMap(line -> %s, if(%s > %d, %s, []))), 1, 500))"
                .formatted(masked("line"), distinct, TallyReader.MAX_GROUPS, sample);
    }

    /**
     * Has ClickHouse merge the patterns that the sample shows to differ in a name or a random token. Thousands of them
     * would otherwise hide the lines that are really rare.
     *
     * @return branches of a multiIf, each with its comma
     */
    static String widened(String condition, String sql, String sample) {
        List<String> sampled = Json.tree(sample.isEmpty() ? "[]" : sample)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        List<String> wider = merged(sampled.stream()
                        .map(pattern -> new RowGroup(pattern, 1, 0, ""))
                        .toList())
                .stream()
                .filter(pattern -> pattern.rows() >= LEAST_VARIANTS)
                .map(RowGroup::value)
                // The shortest goes first, since it also takes in the tokens that hold a + or a /.
                .sorted(Comparator.comparing(String::length))
                .toList();
        return wider.stream()
                .map(pattern -> "%s AND match(%s, %s), %s, "
                        .formatted(condition, sql, SqlQuoting.literal(matching(pattern)), SqlQuoting.literal(pattern)))
                .collect(joining());
    }

    /** A mask stands for anything up to a space, or in a path for one step. */
    private static String matching(String pattern) {
        return Stream.of(pattern.split(Pattern.quote(MASK), -1))
                .map(fixed -> fixed.replaceAll("\\p{Punct}", "\\\\$0"))
                // Bytes that are not UTF-8 have reached us as this character.
                .map(fixed -> fixed.replace("\uFFFD", "\\C{1,3}"))
                .reduce((before, after) -> before + (before.endsWith("/") ? "[^\\s/]+" : "\\S+") + after)
                .map(regex -> "^" + regex + "$")
                .orElseThrow();
    }

    /** Patterns are merged only if all are at hand, so that each count stays exact. */
    static TextPatterns of(GroupTally tally) {
        if (tally.commonest().size() < tally.groupCount()) {
            List<RowGroup> ends = Stream.concat(tally.commonest().stream(), tally.rarest().stream())
                    .distinct()
                    .toList();
            return new TextPatterns(tally.groupCount(), tally.counted().rows(), sorted(ends));
        }
        List<RowGroup> patterns = merged(tally.commonest());
        return new TextPatterns(patterns.size(), tally.counted().rows(), sorted(patterns));
    }

    private static List<RowGroup> merged(List<RowGroup> given) {
        List<RowGroup> patterns = given;
        for (int before = Integer.MAX_VALUE; patterns.size() < before; patterns = withNamesMasked(patterns)) {
            before = patterns.size();
        }
        return patterns;
    }

    /** Merges the patterns that differ in one word, such as a user's name. */
    private static List<RowGroup> withNamesMasked(List<RowGroup> patterns) {
        Map<String, Integer> variants = new HashMap<>();
        Map<String, RowGroup> merged = new LinkedHashMap<>();
        patterns.forEach(
                pattern -> withOneWordMasked(pattern.value()).forEach(wider -> variants.merge(wider, 1, Integer::sum)));
        for (RowGroup pattern : patterns) {
            String widest = withOneWordMasked(pattern.value())
                    .filter(wider -> variants.getOrDefault(wider, 0) >= LEAST_VARIANTS)
                    .max(Comparator.comparing(wider -> variants.getOrDefault(wider, 0)))
                    .orElse(pattern.value());
            merged.merge(
                    widest, new RowGroup(widest, pattern.rows(), pattern.hits(), pattern.example()), RowGroup::plus);
        }
        return List.copyOf(merged.values());
    }

    /** Two words must remain, or the pattern would say nothing. */
    private static Stream<String> withOneWordMasked(String pattern) {
        List<MatchResult> words = WORD.matcher(pattern).results().toList();
        return words.stream()
                .filter(word -> words.size() > 2)
                .map(word -> pattern.substring(0, word.start()) + MASK + pattern.substring(word.end()));
    }

    private static List<RowGroup> sorted(List<RowGroup> patterns) {
        return patterns.stream()
                .sorted(Comparator.comparingLong(RowGroup::rows).reversed())
                .toList();
    }

    /** The commonest and the rarest, with a line for those between them. */
    List<String> lines(int most, int width) {
        int shown = Math.min(most, largestFirst.size());
        int rare = count > shown ? shown * 2 / 5 : 0;
        List<RowGroup> listed = new ArrayList<>(largestFirst.subList(0, shown - rare));
        listed.addAll(largestFirst.subList(largestFirst.size() - rare, largestFirst.size()));
        List<String> lines = new ArrayList<>(
                listed.stream().map(pattern -> line(pattern, width)).toList());
        if (count > shown && shown > 0) {
            long hidden = rows - listed.stream().mapToLong(RowGroup::rows).sum();
            lines.add(
                    shown - rare,
                    "  …" + (count - shown) + " more in " + hidden + " rows" + (rare > 0 ? "; the rarest:" : ""));
        }
        return lines;
    }

    /** Long lines, such as stack traces, often differ only at their end. */
    private static String ends(String pattern, int width) {
        int[] points = pattern.codePoints().toArray();
        int half = Math.max(0, width / 2 - 1);
        return points.length <= width
                ? pattern
                : new String(points, 0, half) + "…" + new String(points, points.length - half, half);
    }

    private static String line(RowGroup pattern, int width) {
        return "  " + pattern.rows() + "× "
                + (pattern.value().isEmpty() ? "''" : SummaryText.line(ends(pattern.value(), width), width))
                + (pattern.example().equals(pattern.value())
                        ? ""
                        : " | e.g. " + SummaryText.line(pattern.example(), width));
    }
}
