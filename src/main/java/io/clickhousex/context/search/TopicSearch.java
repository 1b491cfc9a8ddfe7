package io.clickhousex.context.search;

import io.clickhousex.advice.NoteText;
import io.clickhousex.core.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Ranks passages by the words of one topic, of which the rare ones count most, and cuts each to what matters. */
public final class TopicSearch {
    private static final List<String> FILLERS = WordSet.of(
                    "a an and are as at be by do does for from how i in is it of on or our per the to was we what which who with")
            .words();
    private static final double LEAST_SHARE_OF_BEST = 0.2;
    private static final int LEAST_CHARS = 200;
    private static final String GAP = "…";
    private static final Pattern BETWEEN_PIECES = Pattern.compile("(?<=\n|\\. |。)");

    private final List<String> words;

    public TopicSearch(String topic) {
        List<String> all = WordSet.of(topic).words();
        // A run of unspaced letters ends in a single one, which its last pair holds already.
        List<String> telling = all.stream()
                .filter(word -> !FILLERS.contains(word))
                .filter(word -> word.length() > 1
                        || word.charAt(0) < 0x250
                        || all.stream().noneMatch(pair -> pair.length() == 2 && pair.endsWith(word)))
                .toList();
        words = telling.isEmpty() ? all : telling;
    }

    /** Those that match, the best first. */
    public List<TopicPassage> rank(List<TopicPassage> passages) {
        double[] scores = new double[passages.size()];
        for (String word : words) {
            String root = WordSet.root(word);
            double[] fits = passages.stream()
                    .mapToDouble(passage -> fit(passage, word, root))
                    .toArray();
            double rarity = Math.log(1
                    + (double) fits.length
                            / Math.max(
                                    1,
                                    Arrays.stream(fits).filter(fit -> fit >= 1).count()));
            for (int i = 0; i < fits.length; i++) {
                scores[i] += rarity * fits[i];
            }
        }
        double least = Arrays.stream(scores).max().orElse(0) * LEAST_SHARE_OF_BEST;
        return IntStream.range(0, scores.length)
                .filter(i -> scores[i] > 0 && scores[i] >= least)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -scores[i]))
                .map(passages::get)
                .toList();
    }

    /** Of equal matches, a short title and a short body are more about the word. */
    private static double fit(TopicPassage passage, String word, String root) {
        return Math.max(
                passage.titleWords().match(word, root)
                        * (2 + 2.0 / Math.max(1, passage.titleWords().size())),
                passage.bodyWords().match(word, root)
                        * (1 + 1 / Math.sqrt(1.0 + passage.bodyWords().size())));
    }

    /** The first passages that fit, counted as they are sent: in a JSON array. One that has followers leaves them some room. */
    public List<String> show(List<TopicPassage> ranked, int maxChars) {
        List<String> shown = new ArrayList<>();
        int room = maxChars;
        for (TopicPassage passage : ranked) {
            int share = shown.size() == ranked.size() - 1 ? room : Math.min(room, maxChars * 3 / 4);
            if (room < LEAST_CHARS) {
                break;
            }
            String text = excerpt(passage, share);
            shown.add(text);
            room -= cost(text) + 3;
        }
        return shown;
    }

    /** A long body keeps its first sentence, those that hold a word of the topic, and then others from its start. */
    private String excerpt(TopicPassage passage, int maxChars) {
        String title = NoteText.brief(passage.title(), 80) + "\n";
        int room = maxChars - cost(title) - 3;
        if (passage.body().length() <= room && cost(passage.body()) <= room) {
            return (title + passage.body()).strip();
        }
        List<String> pieces = BETWEEN_PIECES.splitAsStream(passage.body()).toList();
        double[] fits = pieces.stream()
                .map(WordSet::of)
                .mapToDouble(piece -> words.stream()
                        .mapToDouble(word -> piece.match(word, WordSet.root(word)))
                        .sum())
                .toArray();
        Map<Integer, String> kept = new TreeMap<>();
        int left = room - 2;
        for (int i : IntStream.range(0, fits.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> i == 0 ? Double.NEGATIVE_INFINITY : -fits[i]))
                .toList()) {
            String piece = cut(pieces.get(i), room / 2);
            if (cost(piece) + 2 > left) {
                break;
            }
            kept.put(i, piece);
            left -= cost(piece) + 2;
        }
        StringBuilder text = new StringBuilder(title);
        kept.forEach((i, piece) ->
                text.append(piece).append(i + 1 < pieces.size() && !kept.containsKey(i + 1) ? GAP + " " : ""));
        return text.toString().strip();
    }

    /** The start of a text, within this many characters of JSON. */
    public static String cut(String text, int maxChars) {
        String kept = NoteText.brief(text, Math.max(1, maxChars));
        while (cost(kept) > maxChars && kept.length() > 1) {
            kept = NoteText.brief(kept, Math.max(1, kept.codePointCount(0, kept.length()) * 9 / 10));
        }
        return kept;
    }

    private static int cost(String text) {
        return Json.write(text).length() - 2;
    }
}
