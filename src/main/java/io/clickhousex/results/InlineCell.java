package io.clickhousex.results;

/**
 * A value on its way into an inline result. A width counts characters of CSV, quotes included.
 *
 * @param ends the text, less a middle that no width still possible would show
 * @param length of the whole text
 * @param width of the whole field
 * @param quoted whether the whole field needs quotes
 */
record InlineCell(String ends, long length, long width, boolean quoted) {
    static final InlineCell NULL =
            new InlineCell(CsvFormat.NULL, CsvFormat.NULL.length(), CsvFormat.NULL.length(), false);

    /** Holds the marker for any length, and a little of both ends. */
    static final int MIN_WIDTH = 30;

    /** How much of each end a field of this width can show, with slack for a surrogate pair. */
    static int endChars(int maxWidth) {
        return maxWidth / 2 + 2;
    }

    String field(int maxWidth, boolean aloneInRow) {
        if (width <= maxWidth) {
            return quoted ? CsvFormat.quoted(ends) : ends;
        }
        return CsvFormat.field(
                MiddleTruncation.cut(ends, length, quoted ? maxWidth - 2 : maxWidth, InlineCell::cost), aloneInRow);
    }

    InlineCell keepingEnoughFor(int maxWidth) {
        int end = endChars(maxWidth);
        return ends.length() <= 2 * end
                ? this
                : new InlineCell(ends.substring(0, end) + ends.substring(ends.length() - end), length, width, quoted);
    }

    private static int cost(int codePoint) {
        return codePoint == '"' ? 2 : Character.charCount(codePoint);
    }
}
