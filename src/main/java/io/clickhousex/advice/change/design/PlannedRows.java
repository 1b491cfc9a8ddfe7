package io.clickhousex.advice.change.design;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.TokenSpan;
import io.clickhousex.sql.lex.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The columns of a new table, and the rows that it copies or is modelled on. */
public record PlannedRows(Change.NewTable table, ChangeProbe probe) {
    /** By name. */
    public Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        table.layout().columns().stream()
                .filter(column -> !column.type().isEmpty())
                .forEach(column -> types.put(column.name(), column.type()));
        if (types.isEmpty() && !table.select().isEmpty()) {
            probe.outputs(table.select()).forEach(output -> types.put(output.name(), output.type()));
        }
        return types;
    }

    List<String> columnsIn(TokenSpan expression) {
        return types().keySet().stream().filter(expression::mentions).toList();
    }

    /** The count of rows and then these aggregates. Empty if there are no rows to go by, or they cannot be read. */
    Optional<ProbeRow> measure(String aggregates) {
        return table.select().isEmpty()
                ? Optional.empty()
                : BestEffort.quietly(() -> Optional.of(probe.row(
                                "SELECT count(), " + aggregates + " FROM " + ChangeProbe.subquery(table.select()))))
                        .filter(row -> row.number(0) > 0);
    }

    static String tuple(TokenSpan key) {
        return key.elements().stream().map(TokenSpan::text).collect(joining(", ", "tuple(", ")"));
    }

    /** The key with its expression in place of each column that is computed from others. */
    TokenSpan resolved(TokenSpan key) {
        Tokens tokens = key.tokens();
        return TokenSpan.of(IntStream.range(key.from(), key.to())
                .mapToObj(i -> table.layout().columns().stream()
                                .filter(column -> tokens.isName(i)
                                        && !tokens.isCall(i)
                                        && column.name().equals(tokens.value(i))
                                        && !columnsIn(column.expression()).isEmpty())
                                .map(column -> "(" + column.expression().text() + ")")
                                .findFirst()
                                .orElse(tokens.text(i))
                        + (i + 1 < key.to() && tokens.end(i) < tokens.start(i + 1) ? " " : ""))
                .collect(joining()));
    }
}
