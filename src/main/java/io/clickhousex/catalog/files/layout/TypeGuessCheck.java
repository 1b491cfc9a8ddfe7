package io.clickhousex.catalog.files.layout;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compares a column's type, as the engine guessed it, with the text in the file. */
public final class TypeGuessCheck {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Pattern WRITTEN_NUMBER = Pattern.compile(
            "(?U)[-+(]?\\p{Sc}?\\s?\\d{1,15}([,.'’\\s]\\d{3})*([.,]\\d{1,9})?\\s?(\\p{Sc}|%|\\p{L}{1,3})?\\)?");
    private static final Pattern ZERO_FIRST = Pattern.compile("0\\d+");
    private static final Pattern DAY_OR_MONTH_FIRST =
            Pattern.compile("\\d\\d?([/.-])\\d\\d?\\1(\\d{4}|(?<=/)\\d\\d)( .*)?");
    private static final Pattern GUESSED_DATE = Pattern.compile("\\d\\d?([/.-])\\d\\d?\\1(\\d{4}|\\d\\d)([ T].*)?");
    private static final Pattern SHORT_YEAR =
            Pattern.compile("\\d\\d?[-/ .]?[A-Za-z]{3,9}[-/ .]?\\d\\d([ T]\\d\\d?:.*)?");
    private static final Pattern THOUSANDS = Pattern.compile("0|-?[1-9]\\d{0,2}(\\.\\d{3})?");
    /** Together in a column, these two look like versions. For the engine's regular expressions and for Java's. */
    public static final String ZERO_LAST = "^(20)?[0-9]?[0-9][.][1-9]0$";

    public static final String ONE_DECIMAL = "^[0-9]+[.][0-9]$";
    private static final Pattern PHONE = Pattern.compile("\\+\\d{9,}");
    private static final int FLOAT_DIGITS = 17;
    public static final String GIVE_TYPES = " Give the columns as file's third argument, with this one as ";

    private TypeGuessCheck() {}

    public static boolean isNumber(String cell) {
        return NUMBER.matcher(cell.strip()).matches();
    }

    /** What the reader of the column should know, as the rest of a sentence that starts with its name. */
    public static Optional<String> trouble(ResultColumn column, List<String> cells) {
        DataType type = column.dataType();
        if (type.isTemporal() || (type.is("Tuple", "Array") && type.contains("DateTime", "DateTime64"))) {
            return first(cells, GUESSED_DATE)
                    .map(cell -> "has dates like " + cell + ", and day and month were guessed row by row. Add SETTINGS"
                            + " input_format_try_infer_datetimes = 0, and use parseDateTime with the right pattern.")
                    .or(
                            () -> first(cells, SHORT_YEAR)
                                    .map(
                                            cell -> "has dates like " + cell
                                                    + ", whose century was guessed: 00 to 69 as 20xx. To keep the text, add SETTINGS input_format_try_infer_datetimes = 0"));
        }
        if (type.isNumber() && !type.isDecimal()) {
            return first(cells, ZERO_FIRST)
                    .map(cell -> "is read as a number, so " + cell + " loses its zero." + GIVE_TYPES + "String.")
                    .or(() -> first(cells, PHONE)
                            .map(cell ->
                                    "is read as a number, so " + cell + " loses its plus." + GIVE_TYPES + "String."))
                    .or(() -> cells.stream()
                            .filter(cell -> type.isFloat() && isRounded(cell))
                            .findFirst()
                            .map(cell -> "is read as a float, which rounds " + quoted(cell) + "." + GIVE_TYPES
                                    + "Decimal or String."));
        }
        return type.is("String") ? text(cells) : Optional.empty();
    }

    /** The same for a delimited file, where nothing says that a cell is a number, or how numbers are written. */
    public static Optional<String> troubleInText(ResultColumn column, List<String> cells) {
        Optional<String> usual = trouble(column, cells);
        if (usual.isPresent() || !column.dataType().isFloat()) {
            return usual;
        }
        if (cells.stream().allMatch(THOUSANDS.asMatchPredicate())) {
            return cells.stream()
                    .filter(cell -> cell.contains("."))
                    .findFirst()
                    .map(
                            cell -> "has " + quoted(cell)
                                    + ", read as a decimal. If its dot marks thousands, give the column as String and remove the dots.");
        }
        return first(cells, Pattern.compile(ONE_DECIMAL))
                .flatMap(other -> first(cells, Pattern.compile(ZERO_LAST)))
                .map(cell -> "is read as a number, so " + cell
                        + " loses its last zero. If it is a version or code, give the column as String.");
    }

    private static Optional<String> text(List<String> cells) {
        if (!cells.isEmpty() && cells.stream().allMatch(DAY_OR_MONTH_FIRST.asMatchPredicate())) {
            return Optional.of("is read as text, so dates like " + quoted(cells.get(0))
                    + " sort wrongly. Use parseDateTime with the right pattern.");
        }
        long numbers = cells.stream()
                .filter(cell -> isNumber(cell) || WRITTEN_NUMBER.matcher(cell).matches())
                .count();
        // Codes such as 08001 are text, and rightly so.
        if (numbers * 2 <= cells.size() || first(cells, ZERO_FIRST).isPresent()) {
            return Optional.empty();
        }
        return cells.stream()
                .filter(cell -> !isNumber(cell))
                .findFirst()
                .map(cell -> "is read as text because of " + quoted(cell)
                        + ", so it sorts as text. To compute, tidy it with replaceAll and use toFloat64OrNull.")
                .or(() -> Optional.of(
                        "holds numbers but is read as text, so it sorts as text. To compute, use toFloat64OrNull."));
    }

    private static boolean isRounded(String cell) {
        return digits(cell) > FLOAT_DIGITS
                || (cell.matches("-?\\d{16,17}") && Long.parseLong(cell) != (long) Double.parseDouble(cell));
    }

    private static int digits(String cell) {
        return isNumber(cell)
                ? cell.replaceAll("[eE].*|\\D", "").replaceAll("^0+|0+$", "").length()
                : 0;
    }

    private static Optional<String> first(List<String> cells, Pattern pattern) {
        return cells.stream().filter(pattern.asMatchPredicate()).findFirst().map(TypeGuessCheck::quoted);
    }

    public static String quoted(String cell) {
        return SqlQuoting.literal(CompactText.prose(cell, 60));
    }
}
