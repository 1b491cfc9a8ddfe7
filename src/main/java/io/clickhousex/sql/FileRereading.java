package io.clickhousex.sql;

import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The call of {@code file(…)} that takes the place of the caller's own.
 *
 * @param read the call as the checks of its guessed types should see it
 * @param sent the call that runs, whose path the guard must have admitted
 * @param filled if there are any, rows in which all these columns are NULL are left out
 * @param causes why it differs from the caller's; none if it does not
 */
public record FileRereading(FileRead read, FileRead sent, List<String> filled, List<String> causes) {
    private static final List<String> VIRTUAL_COLUMNS = List.of("_path", "_file", "_size", "_time", "_row_number");
    private static final Set<String> SPLIT_SETTINGS = Set.of("SETTINGS", "UNION", "EXCEPT", "INTERSECT");

    public FileRereading(FileRead read, List<String> causes) {
        this(read, read, List.of(), causes);
    }

    /** The statement with each call replaced by the one chosen for it. */
    public static ReadStatement apply(ReadStatement statement, Function<FileRead, FileRereading> choose) {
        Tokens tokens = Tokens.of(statement.text(), statement.parameters());
        Map<Integer, FileRead> calls = FileRead.calls(tokens);
        Map<FileRead, FileRereading> chosen = new LinkedHashMap<>();
        calls.values().forEach(read -> chosen.computeIfAbsent(read, choose));
        // A subquery keeps settings from other sources, but hides the virtual columns.
        boolean alone = TablePositions.in(tokens).stream()
                                .filter(i -> !tokens.is(i, '('))
                                .count()
                        == 1
                && IntStream.range(0, tokens.size()).noneMatch(i -> SPLIT_SETTINGS.contains(tokens.keyword(i)))
                && !tokens.is(0, '(')
                && !tokens.is(0, "SHOW");
        StringBuilder text = new StringBuilder();
        String clause = "";
        int copied = 0;
        for (var call : calls.entrySet()) {
            FileRereading how = chosen.computeIfAbsent(call.getValue(), choose).tuned(alone);
            if (!how.causes.isEmpty() || !how.sent.equals(how.read)) {
                boolean inPlace = how.filled.isEmpty()
                        && (alone || how.sent.settings().equals(call.getValue().settings()));
                text.append(statement.text(), copied, tokens.start(call.getKey()))
                        .append(inPlace ? how.sent.call() : how.subquery());
                copied = tokens.end(tokens.partner(call.getKey() + 1));
                clause = inPlace && alone ? "\n" + how.sent.settingsClause() : "";
            }
        }
        return copied == 0
                ? statement
                : statement.rereading(text + statement.text().substring(copied) + clause, List.copyOf(chosen.values()));
    }

    /** The statement with an input in the place of each call for which one is made, under the name that is offered. */
    public static ReadStatement asInputs(
            ReadStatement statement, BiFunction<FileRead, String, Optional<InputTable>> convert) {
        Tokens tokens = Tokens.of(statement.text(), statement.parameters());
        Map<FileRead, InputTable> inputs = new LinkedHashMap<>();
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (var call : FileRead.calls(tokens).entrySet()) {
            // No caller's input may start with an underscore.
            Optional<InputTable> input = Optional.ofNullable(inputs.get(call.getValue()))
                    .or(() -> convert.apply(call.getValue(), "_sheet" + (inputs.size() + 1)));
            if (input.isPresent()) {
                inputs.put(call.getValue(), input.get());
                text.append(statement.text(), copied, tokens.start(call.getKey()))
                        .append(input.get().name());
                copied = tokens.end(tokens.partner(call.getKey() + 1));
            }
        }
        return inputs.isEmpty()
                ? statement
                : statement
                        .rereading(text + statement.text().substring(copied), List.of())
                        .with(List.copyOf(inputs.values()));
    }

    /** With the settings that make the engine right or quick, and need no note. */
    private FileRereading tuned(boolean alone) {
        Map<String, String> settings = new HashMap<>();
        if (sent.skippedLines() > 0) {
            // A small LIMIT cuts the file into pieces shorter than its title, and only the first is skipped.
            settings.put("input_format_parallel_parsing", "0");
        }
        boolean parquet = (sent.format().isEmpty() ? sent.path() : "." + sent.format()).matches("(?is).*\\.parquet");
        if (alone && parquet && sent.names().stream().anyMatch("count"::equalsIgnoreCase)) {
            // The profile turns this off for the sake of CSV. Parquet has its count in the footer.
            settings.put("optimize_count_from_files", "1");
        }
        return new FileRereading(read, sent.withDefaults(settings), filled, causes);
    }

    private String subquery() {
        String columns = VIRTUAL_COLUMNS.stream()
                .filter(sent.names()::contains)
                .map(name -> ", " + name)
                .collect(Collectors.joining());
        String filter = filled.stream()
                .map(name -> SqlQuoting.identifier(name) + " IS NOT NULL")
                .collect(Collectors.joining(" OR "));
        return "(SELECT *" + columns + " FROM " + sent.call() + (filled.isEmpty() ? "" : " WHERE " + filter)
                + sent.settingsClause() + ")";
    }
}
