package io.clickhousex.context.folder;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A condition that queries on a table should have, and the team's reason. */
public record FilterRule(TableName table, String condition, String reason, SourceLine source) {
    /** For each condition that this one joins with AND, those of these columns that it tests. */
    public List<Set<String>> demands(Set<String> columns) {
        Tokens tokens = Tokens.of(condition, Map.of());
        List<Set<String>> parts = new ArrayList<>();
        boolean splits = true;
        int start = 0;
        for (int i = 0; i <= tokens.size(); i = tokens.after(i)) {
            splits &= !tokens.is(i, "OR");
            if (i == tokens.size() || tokens.is(i, "AND")) {
                parts.add(columnsIn(tokens, start, i, columns));
                start = i + 1;
            }
        }
        return (splits ? parts : List.of(columnsIn(tokens, 0, tokens.size(), columns)))
                .stream().filter(part -> !part.isEmpty()).toList();
    }

    private static Set<String> columnsIn(Tokens tokens, int from, int to, Set<String> columns) {
        return IntStream.range(from, to)
                .filter(i -> tokens.isName(i) && !tokens.isCall(i) && !tokens.is(i - 2, "INTERVAL"))
                .boxed()
                .flatMap(i -> Stream.of(tokens.value(i), tokens.between(i, tokens.lastPart(i) + 1)))
                .filter(columns::contains)
                .collect(toSet());
    }
}
