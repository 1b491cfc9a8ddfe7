package io.clickhousex.results.export;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.lex.DataType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Worksheet;

/** How a column's values go into a sheet. One that the sheet's own type would change goes in as text. */
enum SheetValue {
    TEXT,
    BOOLEAN,
    EXACT_NUMBER,
    FLOAT,
    DATE,
    DATE_TIME;

    private static final int MAX_DIGITS = 15;
    private static final Pattern WHOLE_SECONDS = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d");

    /** Spreadsheets disagree about earlier days. */
    private static final String FIRST_DAY = "1900-03-01";

    /** What XML cannot carry, and an underscore that would read as the escape for it. */
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\x{FFFE}\\x{FFFF}]|_(?=x\\p{XDigit}{4})");

    static SheetValue of(ResultColumn column) {
        DataType type = column.dataType().unwrapped();
        return switch (type.name()) {
            case "Bool" -> BOOLEAN;
            case "Date", "Date32" -> DATE;
            case "DateTime", "DateTime64" -> DATE_TIME;
            case "BFloat16", "Float32", "Float64" -> FLOAT;
            default -> type.isNumber() ? EXACT_NUMBER : TEXT;
        };
    }

    void put(Worksheet sheet, int row, int column, String text) {
        if (this == BOOLEAN && (text.equals("true") || text.equals("false"))) {
            sheet.value(row, column, text.equals("true"));
        } else if (this == EXACT_NUMBER && new BigDecimal(text).precision() <= MAX_DIGITS) {
            sheet.value(row, column, new BigDecimal(text));
        } else if (this == FLOAT && isOrdinary(text)) {
            sheet.value(row, column, new BigDecimal(text));
        } else if (this == DATE && text.compareTo(FIRST_DAY) >= 0) {
            sheet.value(row, column, LocalDate.parse(text));
            sheet.style(row, column).format("yyyy-mm-dd").set();
        } else if (this == DATE_TIME && WHOLE_SECONDS.matcher(text).matches() && text.compareTo(FIRST_DAY) >= 0) {
            sheet.value(row, column, LocalDateTime.parse(text.replace(' ', 'T')));
            sheet.style(row, column).format("yyyy-mm-dd hh:mm:ss").set();
        } else {
            putText(sheet, row, column, text);
        }
    }

    /** A sheet has no NaN, infinity or subnormal number. */
    private static boolean isOrdinary(String number) {
        if (!Character.isDigit(number.charAt(number.length() - 1))) {
            return false;
        }
        double size = Math.abs(Double.parseDouble(number));
        return size == 0 || size >= Double.MIN_NORMAL;
    }

    private static void putText(Worksheet sheet, int row, int column, String text) {
        String escaped = NEEDS_ESCAPE
                .matcher(text)
                .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0)));
        if (escaped.equals(escaped.strip())) {
            sheet.inlineString(row, column, escaped);
        } else {
            // Only this form asks a reader to keep outer spaces.
            sheet.inlineString(
                    row, column, RichText.builder().run(escaped).end().build());
        }
    }
}
