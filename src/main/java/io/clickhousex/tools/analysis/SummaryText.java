package io.clickhousex.tools.analysis;

import io.clickhousex.advice.NoteText;
import io.clickhousex.sql.lex.SqlQuoting;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Names, values and figures as a summary writes them. */
final class SummaryText {
    private SummaryText() {}

    static String name(String column) {
        return NoteText.identifier(NoteText.brief(column, 60));
    }

    static String quoted(String value) {
        return SqlQuoting.literal(NoteText.brief(value, 60));
    }

    static String line(String text, int maxChars) {
        return NoteText.brief(text.replaceAll("\\p{Cntrl}+", " "), maxChars);
    }

    /** Four digits, or the whole part if that is longer. */
    static String rounded(double number) {
        BigDecimal exact = BigDecimal.valueOf(number);
        BigDecimal rounded = Math.abs(number) >= 1e4 && Math.abs(number) < 1e15
                ? exact.setScale(0, RoundingMode.HALF_UP)
                : exact.round(new MathContext(4));
        BigDecimal bare = rounded.stripTrailingZeros();
        return Math.abs(bare.scale()) > 12 ? bare.toString() : bare.toPlainString();
    }

    /** Only none is 0%, and only all is 100%. */
    static String share(long part, long whole) {
        double percent = 100.0 * part / whole;
        return part == 0
                ? "0%"
                : part >= whole
                        ? "100%"
                        : percent < 0.05
                                ? "<0.1%"
                                : percent >= 99.95 ? ">99.9%" : String.format(Locale.ROOT, "%.1f%%", percent);
    }
}
