package io.clickhousex.context.search;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The words of a text, without case, accents and English plural endings. A script without spaces gives pairs of letters. */
public final class WordSet {
    private static final String UNSPACED =
            "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\u30FC\\p{IsHangul}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}";
    private static final Pattern WORD =
            Pattern.compile("([" + UNSPACED + "]++)|[\\p{L}\\p{M}\\p{N}&&[^" + UNSPACED + "]]++");
    private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z0-9]++");
    private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern ACCENT = Pattern.compile("(?<![" + UNSPACED + "])\\p{Mn}++");

    private final String[] sorted;

    private WordSet(String[] sorted) {
        this.sorted = sorted;
    }

    public static WordSet of(String text) {
        Set<String> words = new HashSet<>();
        // Most text is ASCII, which takes a fraction of the time.
        boolean plain = StringUtils.isAsciiPrintable(text.replace('\n', ' '));
        Matcher word = plain ? PLAIN_WORD.matcher(text) : WORD.matcher(withoutAccents(text));
        while (word.find()) {
            if (!plain && word.group(1) != null) {
                int[] letters = word.group().codePoints().toArray();
                for (int i = 0; i < letters.length; i++) {
                    words.add(new String(letters, i, Math.min(2, letters.length - i)));
                }
            } else {
                words.add(stem(word.group()));
                if (StringUtils.isMixedCase(word.group().substring(1))) {
                    HUMP.splitAsStream(word.group()).map(WordSet::stem).forEach(words::add);
                }
            }
        }
        // Thousands of sections share most of their words.
        return new WordSet(words.stream().map(String::intern).sorted().toArray(String[]::new));
    }

    int size() {
        return sorted.length;
    }

    List<String> words() {
        return List.of(sorted);
    }

    /** 1 for the word itself, less for another word with its root, and else 0. */
    double match(String word, String root) {
        int found = Arrays.binarySearch(sorted, root.isEmpty() ? word : root);
        int next = found < 0 ? -found - 1 : found;
        if (root.isEmpty()) {
            return found < 0 ? 0 : 1;
        }
        if (next == sorted.length || !sorted[next].startsWith(root)) {
            return 0;
        }
        return Arrays.binarySearch(sorted, next, sorted.length, word) < 0 ? 0.4 : 1;
    }

    /** What the word shares with its other forms. Empty for one that is too short to tell, or a number. */
    static String root(String word) {
        boolean latin = word.charAt(0) < 0x250;
        String root = word.substring(0, Math.min(word.length(), Math.max(latin ? 5 : 3, word.length() - 2)));
        return (latin && root.length() < 4) || Character.isDigit(word.charAt(word.length() - 1)) ? "" : root;
    }

    private static String withoutAccents(String text) {
        return Normalizer.normalize(
                ACCENT.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll(""), Normalizer.Form.NFC);
    }

    /** By way of upper case, which turns ß into ss. */
    private static String stem(String word) {
        String lower = word.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
        int end = lower.length();
        while ((end > 3 && lower.charAt(end - 1) == 'e')
                || (end > (end == lower.length() ? 2 : 3) && lower.charAt(end - 1) == 's')) {
            end--;
        }
        return end > 3 && lower.charAt(end - 1) == 'y' ? lower.substring(0, end - 1) + 'i' : lower.substring(0, end);
    }
}
