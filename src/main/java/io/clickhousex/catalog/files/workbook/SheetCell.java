package io.clickhousex.catalog.files.workbook;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;

/** A cell's value as its author sees it. A workbook stores a date as a number, which only its format tells apart. */
record SheetCell(Kind kind, Object value) {
    static final SheetCell EMPTY = new SheetCell(Kind.EMPTY, "");

    private static final Pattern ERROR = Pattern.compile("#(N/A|NULL!|DIV/0!|VALUE!|REF!|NAME\\?|NUM!|SPILL!|CALC!)");
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final double LAST_DAY = 2_958_466;
    private static final double LARGEST_WHOLE = 9e18;

    enum Kind {
        EMPTY,
        /** Such as {@code #N/A}. */
        ERROR,
        /** A formula without a stored result, or whose result is the empty text. */
        NO_RESULT,
        TEXT,
        WHOLE,
        FRACTION,
        DAY,
        MOMENT,
        FLAG
    }

    static SheetCell of(Cell cell, CellFormat format) {
        Object value = cell.getValue();
        if (value instanceof BigDecimal number) {
            return ofNumber(cell, number, format);
        } else if (value instanceof Boolean) {
            return new SheetCell(Kind.FLAG, value);
        } else if (value == null) {
            return cell.getType() == CellType.FORMULA ? new SheetCell(Kind.NO_RESULT, "") : EMPTY;
        }
        String text = value.toString();
        if (cell.getType() == CellType.ERROR
                || (cell.getType() == CellType.FORMULA && ERROR.matcher(text).matches())) {
            return new SheetCell(Kind.ERROR, text);
        }
        return text.isBlank() ? EMPTY : new SheetCell(Kind.TEXT, unescaped(text));
    }

    boolean hasValue() {
        return kind != Kind.EMPTY && kind != Kind.ERROR && kind != Kind.NO_RESULT;
    }

    boolean isText() {
        return kind == Kind.TEXT;
    }

    String text() {
        if (value instanceof LocalDateTime time) {
            return kind == Kind.DAY
                    ? time.toLocalDate().toString()
                    : SECONDS.format(time) + millis(time.get(ChronoField.MILLI_OF_SECOND));
        }
        return value instanceof Double number ? BigDecimal.valueOf(number).toPlainString() : value.toString();
    }

    private static SheetCell ofNumber(Cell cell, BigDecimal exact, CellFormat format) {
        double number = exact.doubleValue();
        boolean isInCalendar = number >= 0 && number < LAST_DAY;
        if (!Double.isFinite(number)) {
            return new SheetCell(Kind.ERROR, "#NUM!");
        } else if (format.hasDay() && isInCalendar) {
            return ofTime(cell.asDate(), format.hasTime());
        } else if (format.hasTime() && isInCalendar) {
            return number < 1 || format.isDuration()
                    ? new SheetCell(Kind.TEXT, clock(number))
                    : ofTime(cell.asDate(), true);
        } else if (number != Math.rint(number) || Math.abs(number) > LARGEST_WHOLE) {
            return new SheetCell(Kind.FRACTION, number);
        }
        long whole = number == 0 ? 0 : exact.setScale(0, RoundingMode.HALF_UP).longValue();
        return format.digits() > 1 && whole >= 0 && Long.toString(whole).length() < format.digits()
                ? new SheetCell(Kind.TEXT, StringUtils.leftPad(Long.toString(whole), format.digits(), '0'))
                : new SheetCell(Kind.WHOLE, whole);
    }

    private static SheetCell ofTime(LocalDateTime time, boolean showsTime) {
        SheetCell cell = new SheetCell(
                showsTime || !time.toLocalTime().equals(LocalTime.MIDNIGHT) ? Kind.MOMENT : Kind.DAY, time);
        // ClickHouse would move such a date into its own range.
        return time.getYear() < 1900 || time.getYear() > 2299 ? new SheetCell(Kind.TEXT, cell.text()) : cell;
    }

    private static String clock(double days) {
        Duration time = Duration.ofMillis(Math.round(days * Duration.ofDays(1).toMillis()));
        return String.format(Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart())
                + millis(time.toMillisPart());
    }

    private static String millis(int millis) {
        return millis == 0 ? "" : String.format(Locale.ROOT, ".%03d", millis);
    }

    /** Excel writes a control character as {@code _x000D_}. */
    private static String unescaped(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(code.group(1), 16))))
                : text;
    }
}
