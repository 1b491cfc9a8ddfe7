package io.clickhousex.sql;

import io.clickhousex.sql.files.FileMention;
import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.FormatSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * A call of {@code file(…)} in an admitted statement.
 *
 * @param arguments those after the path: format, columns, compression
 * @param settings the statement's format options
 * @param names every name in the statement, and {@code *} if it selects all columns
 */
public record FileRead(String path, List<String> arguments, Map<String, String> settings, Set<String> names) {

    /** Calls with a computed argument are left out. */
    public static List<FileRead> in(ReadStatement statement) {
        return statement.rereadings().isEmpty()
                ? calls(Tokens.of(statement.text(), statement.parameters())).values().stream()
                        .distinct()
                        .toList()
                : statement.rereadings().stream()
                        .map(FileRereading::read)
                        .distinct()
                        .toList();
    }

    /** By the index of the word file, in the order of the text. */
    static Map<Integer, FileRead> calls(Tokens tokens) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.isName(i) || (tokens.is(i, '*') && OperandBoundaries.endsOperand(tokens, i))) {
                names.add(tokens.value(i));
            }
        }
        Map<Integer, FileRead> calls = new TreeMap<>();
        TablePositions.in(tokens).stream()
                .filter(i -> tokens.is(i, "file") && tokens.is(i + 1, '(') && FileMention.isWritten(tokens, i + 2))
                .filter(i -> tokens.items(i + 1).stream().allMatch(at -> tokens.endsItem(at + 1)))
                .forEach(i -> {
                    List<String> values =
                            tokens.items(i + 1).stream().map(tokens::value).toList();
                    calls.put(
                            i,
                            new FileRead(
                                    values.get(0), values.subList(1, values.size()), settingsAt(tokens, i), names));
                });
        return calls;
    }

    /** Those of the queries around the call, of which the innermost counts. */
    private static Map<String, String> settingsAt(Tokens tokens, int call) {
        Map<String, String> settings = new TreeMap<>();
        for (int start = 0; start >= 0; ) {
            int inner = -1;
            for (int i = start; i < tokens.size() && !tokens.is(i, ')'); i = tokens.after(i)) {
                if (i < call && tokens.after(i) > call) {
                    inner = i + 1;
                } else if (tokens.is(i + 1, '=')
                        && tokens.text(i).matches("(input_)?format_\\w+|" + FormatSettings.PARTITIONS)) {
                    settings.put(tokens.text(i), tokens.value(i + 2));
                }
            }
            start = inner;
        }
        return settings;
    }

    public FileRead at(String otherPath) {
        return new FileRead(otherPath, arguments, settings, names);
    }

    public FileRead inFormat(String format) {
        return new FileRead(
                path,
                Stream.concat(Stream.of(format), arguments.stream().skip(1)).toList(),
                settings,
                names);
    }

    /** The statement's own settings win over these. */
    public FileRead withDefaults(Map<String, String> defaults) {
        Map<String, String> all = new TreeMap<>(defaults);
        all.putAll(settings);
        return new FileRead(path, arguments, all, names);
    }

    public String call() {
        return Stream.concat(Stream.of(path), arguments.stream())
                .map(SqlQuoting::literal)
                .collect(Collectors.joining(", ", "file(", ")"));
    }

    /** With a space before it, or empty. */
    public String settingsClause() {
        return settings.isEmpty()
                ? ""
                : settings.entrySet().stream()
                        .map(setting -> setting.getKey() + " = " + SqlQuoting.literal(setting.getValue()))
                        .collect(Collectors.joining(", ", " SETTINGS ", ""));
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

    /** How many lines the settings leave out at the top of a delimited file. */
    public int skippedLines() {
        return NumberUtils.toInt(settings.getOrDefault(
                "input_format_csv_skip_first_lines", settings.getOrDefault("input_format_tsv_skip_first_lines", "0")));
    }

    private String argument(int index) {
        return index < arguments.size() && !arguments.get(index).equals("auto") ? arguments.get(index) : "";
    }
}
