package io.clickhousex.sql.lex;

import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A ClickHouse type as a tree. An argument that is no type, such as a scale or a time zone, is a leaf with that name.
 *
 * @param field the name of this element in a named tuple, or empty
 */
public record DataType(String field, String name, List<DataType> arguments) {
    public static final int MAX_DEPTH = 64;

    public static DataType of(String text) {
        return at(Tokens.of(text, Map.of()), 0);
    }

    static DataType at(Tokens tokens, int index) {
        return at(tokens, index, 0);
    }

    private static DataType at(Tokens tokens, int index, int depth) {
        if (depth > MAX_DEPTH) {
            throw new UserException(
                    "A parameter's type is nested more than " + MAX_DEPTH + " deep. Use a flatter one.");
        }
        boolean named = tokens.isName(index) && tokens.isName(index + 1);
        int name = named ? index + 1 : index;
        List<DataType> arguments = new ArrayList<>();
        if (tokens.isName(name) && tokens.is(name + 1, '(')) {
            tokens.items(name + 1).forEach(item -> arguments.add(at(tokens, item, depth + 1)));
        }
        return new DataType(named ? tokens.value(index) : "", tokens.value(name), List.copyOf(arguments));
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
