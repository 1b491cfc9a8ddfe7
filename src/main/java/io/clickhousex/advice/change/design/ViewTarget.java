package io.clickhousex.advice.change.design;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TableLayout;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * The table that a new materialised view fills.
 *
 * @param table empty if the view gets a table of its own
 * @param layout that of the table which stores the rows in the end
 */
public record ViewTarget(TableName name, Optional<TableInfo> table, TableLayout layout) {
    public static ViewTarget of(Change.NewView view, ChangeProbe probe) {
        TableName own = view.target().table();
        if (view.to().isEmpty() && view.verb().startsWith("CREATE")) {
            return new ViewTarget(own, Optional.empty(), view.layout());
        }
        TableInfo table =
                probe.table(view.to().orElseGet(() -> probe.table(own).storage().orElse(own)));
        TableInfo storage = table.storage().flatMap(probe.catalog()::table).orElse(table);
        return new ViewTarget(table.name(), Optional.of(table), DdlReader.layout(storage.ddl()));
    }

    /** By the names of its columns. */
    public static Map<String, String> typesOf(TableInfo table) {
        return table.columns().stream().collect(toMap(TableInfo.Column::name, TableInfo.Column::type));
    }

    /** Why the engine cannot convert the select's columns to the types of the same names, if it cannot. */
    public static Optional<String> misfit(String select, Map<String, String> types, ChangeProbe probe) {
        String casts = probe.outputs(select).stream()
                .filter(output ->
                        !types.getOrDefault(output.name(), output.type()).equals(output.type()))
                .map(output -> "CAST(%s, %s)"
                        .formatted(
                                SqlQuoting.identifier(output.name()),
                                SqlQuoting.literal(types.getOrDefault(output.name(), ""))))
                .collect(joining(", "));
        try {
            if (!casts.isEmpty()) {
                var unused = probe.outputs("SELECT " + casts + " FROM " + ChangeProbe.subquery(select));
            }
            return Optional.empty();
        } catch (QueryFailure failure) {
            return Optional.of(ChangeFinding.cause(failure));
        }
    }
}
