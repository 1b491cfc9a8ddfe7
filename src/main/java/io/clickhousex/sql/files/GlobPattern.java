package io.clickhousex.sql.files;

import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a glob of ClickHouse's may match. In doubt, the answer is yes. */
final class GlobPattern {
    private static final int MAX_ALTERNATIVES = 2_000;
    private static final Pattern RANGE = Pattern.compile("\\{\\d++\\.\\.\\d++}");
    private static final Pattern CHOICE = Pattern.compile("\\{([^{}*?,]++(?:,[^{}*?,]++)++)}");

    /** The engine turns a pattern into a regular expression, and does not escape all other characters. */
    private static final Pattern PLAIN = Pattern.compile("[\\w. *?=-]++");

    private GlobPattern() {}

    static boolean hasPattern(String text) {
        return hasWildcard(text) || text.contains("{") || text.contains("}");
    }

    static boolean hasWildcard(String part) {
        return part.contains("*") || part.contains("?") || RANGE.matcher(part).find();
    }

    /** Each path that the <code>{a,b}</code> choices spell, as its parts. The braces may also be part of a name. */
    static List<List<String>> alternatives(String pattern) {
        String rest = RANGE.matcher(CHOICE.matcher(pattern).replaceAll("x")).replaceAll("x");
        if (rest.contains("{") || rest.contains("}")) {
            throw new UserException(
                    "The braces in the path are refused. Write them as {a,b} or {1..9}, or use ? in their place.");
        }
        List<String> paths = List.of("");
        Matcher choice = CHOICE.matcher(pattern);
        int copied = 0;
        while (choice.find()) {
            String before = pattern.substring(copied, choice.start());
            List<String> words = new ArrayList<>(List.of(choice.group(1).split(",", -1)));
            words.add(choice.group());
            if (paths.size() * words.size() > MAX_ALTERNATIVES) {
                throw new UserException(
                        "The braces in the path spell over " + MAX_ALTERNATIVES + " paths. Use * in their place.");
            }
            paths = paths.stream()
                    .flatMap(path -> words.stream().map(word -> path + before + word))
                    .toList();
            copied = choice.end();
        }
        String end = pattern.substring(copied);
        return paths.stream()
                .map(path -> Stream.of((path + end).split("/", -1))
                        .filter(part -> !part.isEmpty() && !part.equals("."))
                        .toList())
                .toList();
    }

    /** For one part of a path, between slashes. */
    static boolean mayMatch(String part, String name) {
        String pattern = RANGE.matcher(part).replaceAll("*").toLowerCase(Locale.ROOT);
        if (!PLAIN.matcher(pattern).matches()) {
            return true;
        }
        String[] pieces = pattern.split("[*?]", -1);
        String text = name.toLowerCase(Locale.ROOT);
        int from = 0;
        for (String piece : pieces) {
            int at = text.indexOf(piece, from);
            if (at < 0) {
                return false;
            }
            from = at + piece.length();
        }
        return text.startsWith(pieces[0]) && text.endsWith(pieces[pieces.length - 1]);
    }
}
