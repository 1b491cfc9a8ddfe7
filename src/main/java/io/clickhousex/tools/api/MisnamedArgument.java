package io.clickhousex.tools.api;

import io.clickhousex.sql.lex.KeywordSet;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Tells an unknown argument that was meant for the tool from one that the host added, such as {@code toolCallId}. */
final class MisnamedArgument {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");

    /** Words that ask for another server, other data or another effect, whichever tool they are sent to. */
    private static final Set<String> MEANINGFUL = KeywordSet.of("""
            profile connection server host cluster dsn database db dbname schema table sql query statement
            parameters params args bindings settings filter where like search pattern columns limit offset rows
            format snapshot timeout dry dryrun readonly inputs
            """);

    private MisnamedArgument() {}

    static boolean isLikely(String name, List<ToolArgument> declared) {
        List<String> words = words(name);
        String whole = String.join("", words);
        return words.stream().anyMatch(MEANINGFUL::contains)
                || declared.stream()
                        .map(argument -> String.join("", words(argument.name())))
                        .anyMatch(real -> isNear(whole, real)
                                // Hosts add names such as chatInput.
                                || words.stream().anyMatch(word -> !word.equals("input") && isSlip(word, real)));
    }

    private static boolean isNear(String typed, String real) {
        return isSlip(typed, real) || typed.startsWith(real) || (typed.length() > 2 && real.contains(typed));
    }

    /** Letters that are wrong, missing, spare or swapped. */
    private static boolean isSlip(String typed, String real) {
        return new LevenshteinDistance(real.length() > 5 ? 2 : 1).apply(typed, real) >= 0
                || Arrays.equals(
                        typed.chars().sorted().toArray(), real.chars().sorted().toArray());
    }

    private static List<String> words(String name) {
        return BETWEEN_WORDS
                .splitAsStream(name)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }
}
