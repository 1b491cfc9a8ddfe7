package io.clickhousex.catalog;

import io.clickhousex.core.Json;
import java.util.List;

/** Holds a list to a size. */
public final class LineBudget {
    private LineBudget() {}

    /** The first lines that fit, counted as they are sent: in a JSON array. */
    public static List<String> within(List<String> lines, int maxChars) {
        int kept = 0;
        int room = maxChars;
        for (String line : lines) {
            room -= Json.write(line).length() + 1;
            if (room < 0) {
                break;
            }
            kept++;
        }
        return lines.subList(0, kept);
    }
}
