package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A ClickHouse type as a tree. An argument that is no type, such as a scale or a time zone, is a leaf with that name.
 *
 * @param field the name of this element in a named tuple, or empty
 */
public record DataType(String field, String name, List<DataType> arguments) {
    public static final int MAX_DEPTH = 64;

    private static final Set<String> WRAPPERS = Set.of("Nullable", "LowCardinality", "SimpleAggregateFunction");
    private static final Pattern NUMBER = Pattern.compile("U?Int\\d+|B?Float\\d+|Decimal\\d*");

    /** A type as the server spells it, which has bounded its depth already. */
    public static DataType of(String text) {
        return at(Tokens.of(text, Map.of()), 0, Integer.MAX_VALUE);
    }

    /** A type as a caller wrote it. */
    static DataType at(Tokens tokens, int index) {
        return at(tokens, index, MAX_DEPTH);
    }

    private static DataType at(Tokens tokens, int index, int levelsLeft) {
        if (levelsLeft < 0) {
            throw new UserException(
                    "A parameter's type is nested more than " + MAX_DEPTH + " deep. Use a flatter one.");
        }
        boolean named = tokens.isName(index) && tokens.isName(index + 1);
        int name = named ? index + 1 : index;
        List<DataType> arguments = new ArrayList<>();
        if (tokens.isCall(name)) {
            tokens.items(name + 1).forEach(item -> arguments.add(at(tokens, item, levelsLeft - 1)));
        }
        return new DataType(named ? tokens.value(index) : "", tokens.value(name), List.copyOf(arguments));
    }

    /** The text of a type with another name wherever it names this type. Fields and enum values keep theirs. */
    public static String replacing(String text, String name, String other) {
        Tokens tokens = Tokens.of(text, Map.of());
        StringBuilder replaced = new StringBuilder(text);
        for (int i = tokens.size() - 1; i >= 0; i--) {
            if (tokens.text(i).equals(name) && !tokens.isName(i + 1)) {
                replaced.replace(tokens.start(i), tokens.end(i), other);
            }
        }
        return replaced.toString();
    }

    /** The function that reads the first aggregate state among these types, such as {@code quantilesMerge(0.5)}. */
    public static Optional<String> stateReader(String types) {
        Tokens tokens = Tokens.of(types, Map.of());
        for (int i = 0; i < tokens.size(); i++) {
            boolean isSimple = i == 0 && tokens.is(i, "SimpleAggregateFunction");
            if ((isSimple || tokens.is(i, "AggregateFunction")) && tokens.is(i + 1, '(')) {
                // A state's version may come before its function.
                int function = tokens.isName(i + 2) ? i + 2 : i + 4;
                int end = tokens.is(function + 1, '(') ? tokens.after(function + 1) : function + 1;
                return Optional.of(
                        tokens.text(function) + (isSimple ? "" : "Merge") + tokens.between(function + 1, end));
            }
        }
        return Optional.empty();
    }

    /** Of a DateTime or a DateTime64 whose type names one. */
    public Optional<String> timeZone() {
        return unwrapped().arguments.stream()
                .skip(is("DateTime64") ? 1 : 0)
                .findFirst()
                .map(DataType::name);
    }

    /** The type of the values, without Nullable, LowCardinality and SimpleAggregateFunction around it. */
    public DataType unwrapped() {
        return isWrapper() ? wrapped().unwrapped() : this;
    }

    /** Whether a value itself may be NULL. {@code Array(Nullable(String))} is not nullable. */
    public boolean isNullable() {
        return name.equals("Nullable") || (isWrapper() && wrapped().isNullable());
    }

    /** This type and all that are nested in it, outermost first. */
    public Stream<DataType> nested() {
        // An enum's arguments are its values, which may be spelt like types.
        List<DataType> inner = name.startsWith("Enum") ? List.of() : arguments;
        return Stream.concat(Stream.of(this), inner.stream().flatMap(DataType::nested));
    }

    /** Whether this type or any that is nested in it has one of these names. */
    public boolean contains(String... names) {
        return arguments.isEmpty()
                ? Arrays.asList(names).contains(name)
                : nested().map(DataType::name).anyMatch(List.of(names)::contains);
    }

    /** Whether the unwrapped type has one of these names. */
    public boolean is(String... names) {
        return List.of(names).contains(unwrapped().name);
    }

    /** An integer, a float or a decimal, wrapped or not. */
    public boolean isNumber() {
        return NUMBER.matcher(unwrapped().name).matches();
    }

    public boolean isFloat() {
        return is("BFloat16", "Float32", "Float64");
    }

    public boolean isDecimal() {
        return unwrapped().name.startsWith("Decimal");
    }

    public boolean isDateTime() {
        return is("DateTime", "DateTime64");
    }

    /** A date, a time of day, or both. */
    public boolean isTemporal() {
        return isDateTime() || is("Date", "Date32", "Time", "Time64");
    }

    private boolean isWrapper() {
        return WRAPPERS.contains(name) && !arguments.isEmpty();
    }

    private DataType wrapped() {
        return arguments.get(arguments.size() - 1);
    }

    /** The name in upper case, with SQL's aliases resolved. */
    public String family() {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "TINYINT", "INT1", "BYTE" -> "INT8";
            case "SMALLINT" -> "INT16";
            case "INT", "INTEGER", "MEDIUMINT" -> "INT32";
            case "BIGINT", "SIGNED" -> "INT64";
            case "UNSIGNED", "BIT", "SET" -> "UINT64";
            case "YEAR" -> "UINT16";
            case "FLOAT", "REAL", "SINGLE" -> "FLOAT32";
            case "DOUBLE" -> "FLOAT64";
            case "DEC", "NUMERIC", "FIXED" -> "DECIMAL";
            case "BOOLEAN" -> "BOOL";
            case "TIMESTAMP", "DATETIME32" -> "DATETIME";
            case "TEXT", "VARCHAR", "CHAR" -> "STRING";
            default -> upper.startsWith("INTERVAL") ? "INT64" : upper;
        };
    }

    public DataType argument(int index) {
        if (index >= arguments.size()) {
            throw new UserException("The type " + SqlQuoting.excerpt(name)
                    + " lacks an argument. Write it in full, like Array(String).");
        }
        return arguments.get(index);
    }

    /** An argument that is a small number, such as a scale. */
    public int number(int index, int absent) {
        return index < arguments.size() && arguments.get(index).name.matches("\\d{1,2}")
                ? Integer.parseInt(arguments.get(index).name)
                : absent;
    }
}
