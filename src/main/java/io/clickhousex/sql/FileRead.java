package io.clickhousex.sql;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A call of {@code file(…)} in an admitted statement.
 *
 * @param arguments those after the path: format, columns, compression
 * @param settings the statement's format options
 * @param names every name in the statement, and {@code *} if it selects all columns
 */
public record FileRead(String path, List<String> arguments, Map<String, String> settings, Set<String> names) {
    /** The one setting beside the format options that a statement may give. */
    public static final String PARTITIONS = "use_hive_partitioning";

    /** Calls with a computed argument are left out. */
    public static List<FileRead> in(ReadStatement statement) {
        Tokens tokens = Tokens.of(statement.text(), statement.parameters());
        Map<String, String> settings = new HashMap<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.text(i).matches("(input_)?format_\\w+|" + PARTITIONS) && tokens.is(i + 1, '=')) {
                settings.put(tokens.text(i), tokens.value(i + 2));
            } else if (tokens.isName(i) || (tokens.is(i, '*') && Grammar.endsOperand(tokens, i))) {
                names.add(tokens.value(i));
            }
        }
        return TablePositions.in(tokens).stream()
                .filter(i -> tokens.is(i, "file") && tokens.is(i + 1, '(') && FileMention.isWritten(tokens, i + 2))
                .mapToObj(i -> tokens.items(i + 1))
                .filter(items -> items.stream().allMatch(at -> tokens.is(at + 1, ',') || tokens.is(at + 1, ')')))
                .map(items -> items.stream().map(tokens::value).toList())
                .map(values -> new FileRead(values.get(0), values.subList(1, values.size()), settings, names))
                .distinct()
                .toList();
    }

    /** All columns of a file, as the engine reads it unaided. */
    public static FileRead of(String path) {
        return new FileRead(path, List.of(), Map.of(), Set.of("*"));
    }

    /** Empty where the engine is left to choose. */
    public String format() {
        return argument(0);
    }

    public boolean givesColumns() {
        return !argument(1).isEmpty();
    }

    public boolean uses(String column) {
        return names.contains("*") || names.contains(column);
    }

    public boolean isOn(String setting) {
        return !Set.of("0", "false")
                .contains(settings.getOrDefault(setting, "0").toLowerCase(Locale.ROOT));
    }

    private String argument(int index) {
        return index < arguments.size() && !arguments.get(index).equals("auto") ? arguments.get(index) : "";
    }
}
