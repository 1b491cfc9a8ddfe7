package io.clickhousex.catalog.files.layout;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The first lines of a text file, and later ones that look out of place. */
public record FileHead(List<FileHead.Line> lines) {
    public static final int HEAD = 200;

    /** For the engine's regular expressions and for Java's. */
    public static final String BLANK = "^[\\s,;|]*$";

    public static final String TOTAL = "^[\\s,;|]*\"?(?i:(grand |sub)?totals?|sum):?\"?\\s*[,;|\\t]";
    public static final String STRAY = BLANK + "|" + TOTAL;

    /** A trailing line is empty, as are all after it. */
    public record Line(long number, boolean isUtf8, String text, boolean isTrailing) {}

    public String head() {
        return lines.stream()
                .filter(line -> line.number() <= HEAD)
                .map(Line::text)
                .collect(joining("\n", "", "\n"))
                .replaceFirst("^\\x{FEFF}", "");
    }

    /** Every line then has a zero byte, if only the one of its line end. */
    public boolean isUtf16() {
        return lines.stream()
                .filter(line -> line.number() <= HEAD)
                .allMatch(line -> line.text().contains("\0"));
    }

    public boolean hasByteOrderMark() {
        return !lines.isEmpty() && lines.get(0).text().indexOf(0xFEFF) == 0;
    }

    /** Whether the head may end in the middle of a row. */
    public boolean isCut() {
        return lines.stream()
                .anyMatch(line -> line.number() == HEAD || line.text().length() >= 5_000);
    }

    public Optional<Line> first(Predicate<Line> test) {
        return lines.stream().filter(test).findFirst();
    }
}
