package io.clickhousex.catalog.files.workbook;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a number format says of its number.
 *
 * @param digits the width to which it pads with zeros, as a postal code's does
 */
record CellFormat(boolean hasDay, boolean hasTime, boolean isDuration, int digits) {
    static final CellFormat GENERAL = new CellFormat(false, false, false, 0);

    /** Quoted and escaped text, padding, colours, conditions and locales. */
    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^\\]]*]|general|am/pm|a/p");

    /** The code is absent for a format that is built in and depends on the locale. */
    static CellFormat of(int id, @Nullable String code) {
        if (code == null) {
            boolean isTime = id == 32 || id == 33;
            boolean isEastAsian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
            return new CellFormat(isEastAsian && !isTime, isTime, false, 0);
        }
        String plain = StringUtils.substringBefore(
                DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll(""), ';');
        boolean hasTime = StringUtils.containsAny(plain, 'h', 's') || plain.contains("[m");
        boolean hasDay = StringUtils.containsAny(plain, 'y', 'd') || (!hasTime && plain.contains("m"));
        return new CellFormat(hasDay, hasTime, plain.contains("["), code.matches("0{2,30}") ? code.length() : 0);
    }
}
