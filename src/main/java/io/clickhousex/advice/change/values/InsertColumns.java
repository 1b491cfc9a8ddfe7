package io.clickhousex.advice.change.values;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TableLayout;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The columns of a select and those that store them, in the order in which the engine pairs them. */
record InsertColumns(List<ChangeProbe.Output> given, List<ChangeProbe.Output> filled) {
    static InsertColumns of(Change.InsertSelect insert, ChangeProbe probe) {
        Map<String, String> types =
                insert.created().map(layout -> declared(layout, probe)).orElseGet(() -> stored(insert, probe));
        if (!types.keySet().containsAll(insert.columns())) {
            throw new UserException("The list after the table holds more than names of its columns.");
        }
        List<ChangeProbe.Output> filled = (insert.columns().isEmpty() ? types.keySet() : insert.columns())
                .stream()
                        .map(name -> new ChangeProbe.Output(name, types.getOrDefault(name, "")))
                        .toList();
        List<ChangeProbe.Output> given = probe.outputs(insert.select());
        if (takesTheTablesStructure(insert.select())) {
            InsertColumns named = byName(
                    given,
                    filled.stream()
                            .collect(toMap(
                                    ChangeProbe.Output::name, ChangeProbe.Output::type, (first, again) -> first)));
            if (!named.given.isEmpty()) {
                return named;
            }
        }
        return new InsertColumns(given, filled);
    }

    /** Leaves out what no column is named for. */
    static InsertColumns byName(List<ChangeProbe.Output> given, Map<String, String> types) {
        List<ChangeProbe.Output> named = given.stream()
                .filter(output -> types.containsKey(output.name()))
                .toList();
        return new InsertColumns(
                named,
                named.stream()
                        .map(output -> new ChangeProbe.Output(output.name(), types.getOrDefault(output.name(), "")))
                        .toList());
    }

    private static Map<String, String> stored(Change.InsertSelect insert, ChangeProbe probe) {
        Map<String, String> types = new LinkedHashMap<>();
        for (CatalogRow column : probe.catalog()
                .listings()
                .columns(probe.table(insert.target().table()).name())) {
            if (!insert.columns().isEmpty() || column.text("default_kind").matches("|DEFAULT")) {
                types.put(column.text("name"), column.text("type"));
            }
        }
        return types;
    }

    /** The engine spells all the types in one answer. */
    private static Map<String, String> declared(TableLayout layout, ChangeProbe probe) {
        List<TableLayout.DeclaredColumn> columns = layout.insertedColumns();
        if (columns.stream()
                .anyMatch(column -> column.type().isEmpty() || column.type().startsWith("Nested"))) {
            throw new UserException("A column is Nested, or declares no type.");
        }
        Map<String, String> types = new LinkedHashMap<>();
        probe.outputs(columns.stream()
                        .map(column -> "defaultValueOfTypeName(" + SqlQuoting.literal(column.type()) + ") AS "
                                + SqlQuoting.identifier(column.name()))
                        .collect(joining(", ", "SELECT ", "")))
                .forEach(column -> types.put(column.name(), column.type()));
        return types;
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

    List<ValueConversion> conversions() {
        return IntStream.range(0, given.size())
                .mapToObj(i -> new ValueConversion(
                        given.get(i).name(), given.get(i).type(), filled.get(i).type()))
                .toList();
    }
}
