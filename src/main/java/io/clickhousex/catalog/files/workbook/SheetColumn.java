package io.clickhousex.catalog.files.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.files.workbook.SheetCell.Kind;
import io.clickhousex.sql.lex.SqlQuoting;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** One column: first the type that holds all its cells, and then those cells in the format RowBinary. */
final class SheetColumn {
    private static final long LARGEST_UINT32 = (1L << 32) - 1;
    private static final long LARGEST_EXACT_FLOAT = 1L << 53;

    /** A number or a date as people type them, but no code with a leading zero and no long id. */
    private static final Pattern TYPED_VALUE = Pattern.compile(
            "[-−($€£]{0,2}(0|[1-9]\\d{0,14}|[1-9]\\d{0,2}([,.\\h]\\d{3}){1,4})([.,]\\d+)?\\h?[-)%$€£]{0,2}"
                    + "|\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{4}|\\d{1,2}[-\\h]\\p{L}{3,9}[-\\h]\\d{4}|\\p{L}{3,9} \\d{1,2}, \\d{4}");

    private final String name;
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final Map<Kind, String> examples = new EnumMap<>(Kind.class);
    private boolean hasMillis;
    private long least;
    private long greatest;
    private boolean isAllTypedAsText = true;
    private long errors;
    private Kind common = Kind.EMPTY;

    SheetColumn(String name) {
        this.name = name;
    }

    void see(SheetCell cell, int row) {
        if (cell.kind() != Kind.EMPTY && kinds.add(cell.kind())) {
            examples.put(cell.kind(), SqlQuoting.literal(CompactText.prose(cell.text(), 30)) + " in row " + row);
        }
        errors += cell.kind() == Kind.ERROR ? 1 : 0;
        hasMillis |= cell.value() instanceof LocalDateTime time && time.get(ChronoField.MILLI_OF_SECOND) != 0;
        if (cell.value() instanceof Long whole) {
            least = Math.min(least, whole);
            greatest = Math.max(greatest, whole);
        }
        if (isAllTypedAsText && cell.hasValue()) {
            isAllTypedAsText =
                    cell.isText() && TYPED_VALUE.matcher(cell.text().strip()).matches();
        }
        common = cell.hasValue() ? widened(common, cell.kind()) : common;
    }

    /** A workbook's times have no zone, and in UTC they read as they were typed. */
    String type() {
        return "Nullable("
                + switch (common) {
                    case WHOLE -> wholeType();
                    case FRACTION -> "Float64";
                    case DAY -> "Date32";
                    case MOMENT -> "DateTime64(" + (hasMillis ? 3 : 0) + ", 'UTC')";
                    case FLAG -> "Bool";
                    default -> "String";
                }
                + ")";
    }

    /** Each is the rest of a sentence that starts with the file's name. */
    List<String> findings() {
        String column = SqlQuoting.name(CompactText.prose(name, 60));
        List<String> findings = new ArrayList<>();
        List<String> mixed = examples.entrySet().stream()
                .filter(example -> new SheetCell(example.getKey(), "").hasValue())
                .map(Map.Entry::getValue)
                .toList();
        if (common == Kind.TEXT && mixed.size() > 1) {
            findings.add(column + " is text, as its cells are of several kinds: " + mixed.get(0) + ", but "
                    + mixed.get(mixed.size() - 1)
                    + ". toFloat64OrNull or toDate32OrNull converts it, but gives NULL for such text as 1,5.");
        }
        if (common == Kind.TEXT && isAllTypedAsText) {
            findings.add(column + " holds numbers or dates that were typed as text, such as " + examples.get(Kind.TEXT)
                    + ", so it sorts and compares as text.");
        }
        if (errors > 0) {
            findings.add(column + " has " + CompactText.count(errors, "error") + ", such as " + examples.get(Kind.ERROR)
                    + ", read as NULL.");
        }
        if (common == Kind.EMPTY && kinds.contains(Kind.NO_RESULT)) {
            findings.add(
                    column
                            + " has formulas with no stored result, read as NULL. Open and save the workbook in Excel to store them.");
        }
        return findings;
    }

    void write(SheetCell cell, DataOutputStream out) throws IOException {
        out.writeBoolean(!cell.hasValue());
        if (!cell.hasValue()) {
            return;
        }
        Object value = cell.value();
        switch (common) {
            case WHOLE -> {
                if (wholeType().equals("UInt32")) {
                    out.writeInt(Integer.reverseBytes(((Long) value).intValue()));
                } else {
                    out.writeLong(Long.reverseBytes((Long) value));
                }
            }
            case FRACTION -> out.writeLong(Long.reverseBytes(Double.doubleToLongBits(((Number) value).doubleValue())));
            case DAY ->
                out.writeInt(Integer.reverseBytes(
                        (int) ((LocalDateTime) value).toLocalDate().toEpochDay()));
            case MOMENT ->
                out.writeLong(Long.reverseBytes(
                        ((LocalDateTime) value).toInstant(ZoneOffset.UTC).toEpochMilli() / (hasMillis ? 1 : 1000)));
            case FLAG -> out.writeBoolean((Boolean) value);
            default -> writeText(cell.text().getBytes(UTF_8), out);
        }
    }

    /** ClickHouse joins UInt32 to any integer, but not Int64 to UInt64, which is the usual type of an id. */
    private String wholeType() {
        return least < 0 ? "Int64" : greatest > LARGEST_UINT32 ? "UInt64" : "UInt32";
    }

    private static void writeText(byte[] text, DataOutputStream out) throws IOException {
        int length = text.length;
        for (; length >= 0x80; length >>>= 7) {
            out.write(length | 0x80);
        }
        out.write(length);
        out.write(text);
    }

    private Kind widened(Kind known, Kind next) {
        if (known == Kind.EMPTY || known == next) {
            return next;
        }
        Set<Kind> both = EnumSet.of(known, next);
        // A float would round a long whole number.
        if (both.equals(EnumSet.of(Kind.WHOLE, Kind.FRACTION)) && Math.max(greatest, -least) <= LARGEST_EXACT_FLOAT) {
            return Kind.FRACTION;
        }
        return both.equals(EnumSet.of(Kind.DAY, Kind.MOMENT)) ? Kind.MOMENT : Kind.TEXT;
    }
}
