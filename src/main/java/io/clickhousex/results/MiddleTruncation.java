package io.clickhousex.results;

import java.util.function.IntUnaryOperator;

/** Shortens text in the middle, since both ends tend to matter, and says how much is gone. */
public final class MiddleTruncation {
    private MiddleTruncation() {}

    /** At most {@code maxChars} long, or the marker alone where even that is longer. */
    public static String middle(String text, int maxChars) {
        return text.length() <= maxChars ? text : cut(text, text.length(), maxChars, Character::charCount);
    }

    /**
     * Cuts a text that costs more than {@code room}.
     *
     * @param ends the text, or enough of both of its ends to fill the room
     * @param length of the whole text
     * @param cost of each code point that is kept
     */
    static String cut(String ends, long length, int room, IntUnaryOperator cost) {
        int left = room - marker(length).length();
        int tailRoom = left / 2;
        int head = 0;
        while (cost.applyAsInt(ends.codePointAt(head)) <= left - tailRoom) {
            left -= cost.applyAsInt(ends.codePointAt(head));
            head = ends.offsetByCodePoints(head, 1);
        }
        int tail = ends.length();
        while (cost.applyAsInt(ends.codePointBefore(tail)) <= left) {
            left -= cost.applyAsInt(ends.codePointBefore(tail));
            tail = ends.offsetByCodePoints(tail, -1);
        }
        return ends.substring(0, head) + marker(length - head - (ends.length() - tail)) + ends.substring(tail);
    }

    private static String marker(long removed) {
        return "…[" + removed + " chars cut]…";
    }
}
