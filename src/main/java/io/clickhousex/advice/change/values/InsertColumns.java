package io.clickhousex.advice.change.values;

import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The columns of an {@code INSERT … SELECT}, in the order in which the engine pairs them. */
record InsertColumns(List<ChangeProbe.Output> given, List<ChangeProbe.Output> filled) {
    /** Empty if the columns to fill are not all named, or are not the table's. */
    static Optional<InsertColumns> of(Change.InsertSelect insert, ChangeProbe probe) {
        Map<String, ChangeProbe.Output> columns = new LinkedHashMap<>();
        for (CatalogRow column : probe.catalog()
                .listings()
                .columns(probe.table(insert.target().table()).name())) {
            if (!insert.columns().isEmpty() || column.text("default_kind").matches("|DEFAULT")) {
                columns.put(column.text("name"), new ChangeProbe.Output(column.text("name"), column.text("type")));
            }
        }
        if (!columns.keySet().containsAll(insert.columns())) {
            return Optional.empty();
        }
        List<ChangeProbe.Output> filled = insert.columns().isEmpty()
                ? List.copyOf(columns.values())
                : insert.columns().stream().map(columns::get).toList();
        List<ChangeProbe.Output> given = probe.outputs(insert.select());
        if (!takesTheTablesStructure(insert.select())) {
            return Optional.of(new InsertColumns(given, filled));
        }
        List<ChangeProbe.Output> named = given.stream()
                .filter(output ->
                        filled.stream().anyMatch(column -> column.name().equals(output.name())))
                .toList();
        return Optional.of(
                named.isEmpty()
                        ? new InsertColumns(given, filled)
                        : new InsertColumns(
                                named,
                                named.stream()
                                        .map(output -> columns.get(output.name()))
                                        .toList()));
    }

    /** The engine then reads the file as the table's columns, by their names. */
    private static boolean takesTheTablesStructure(String select) {
        TokenSpan source = TokenSpan.of(select).skipping("SELECT * FROM");
        return TableFunctions.reachesOutside(source.first())
                && source.afterName().startsWith("(");
    }

    boolean pairUp() {
        return given.size() == filled.size();
    }
}
