package io.clickhousex.advice.errors.names;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CatalogSearch;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what a wrong name may have meant. */
record NearestNames(CatalogSearch search) {
    private static final int BY_COLUMN = 7;
    private static final int MAX_LIST_CHARS = 500;
    private static final int MAX_OTHERS_CHARS = 160;

    /** The nearest columns of these tables, and then the others. */
    Optional<String> columns(String typed, List<TableName> tables) {
        List<CatalogRow> found = tables.isEmpty()
                ? List.of()
                : search.nearestColumns(NoteText.brief(typed), tables).stream()
                        .filter(column -> !column.text("name").equals(typed))
                        .toList();
        List<CatalogRow> near = found.stream()
                .filter(column -> column.number("rank") < 9)
                .limit(5)
                .toList();
        String others = NoteText.brief(
                found.stream()
                        .skip(near.size())
                        .map(column -> column(column, tables))
                        .collect(joining(", ")),
                near.isEmpty() ? MAX_LIST_CHARS : MAX_OTHERS_CHARS);
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(nearest(
                                near.stream().map(column -> column(column, tables) + remark(column.text("comment"))))
                        .map(names -> others.isEmpty() ? names : names + " Others: " + others + ".")
                        .orElse("No name is near. Columns include " + others + "."));
    }

    /** The tables that have a column of just this name, and are likeliest to be joined to those read. */
    Optional<String> owner(String column, List<TableName> read) {
        return search.owners(column, read).stream()
                .map(table -> NoteText.table(front(table).orElse(table.table())))
                .distinct()
                .reduce((some, next) -> some + ", " + next);
    }

    Optional<String> tables(TableName typed) {
        List<CatalogRow> found = search.nearestTables(new TableName(typed.database(), NoteText.brief(typed.name())));
        if (found.stream()
                .anyMatch(table ->
                        table.number("in_database") == 1 && table.text("table").equals(typed.name()))) {
            return Optional.of(
                    "A second request found it, so the servers behind this address differ, or it is new. Create it on every node, with ON CLUSTER.");
        }
        // Beside a table whose own name is near, those with a fitting column are noise.
        int worst = found.stream().anyMatch(table -> table.number("best") < BY_COLUMN) ? BY_COLUMN : Integer.MAX_VALUE;
        Optional<String> near = nearest(found.stream()
                .filter(table -> table.number("best") < worst)
                .map(table -> NoteText.table(table.table())
                        + remark(front(table)
                                .map(whole -> "one shard of " + NoteText.table(whole))
                                .orElse(table.text("why")))));
        boolean settled = found.stream()
                .anyMatch(table -> table.number("best") < BY_COLUMN
                        && (typed.database().isEmpty() || table.text("database").equals(typed.database())));
        return settled
                ? near
                : Stream.concat(near.stream(), ownTables(typed.database()).stream())
                        .reduce((some, next) -> some + " " + next);
    }

    private Optional<String> ownTables(String database) {
        List<CatalogRow> own = search.largestTables(database);
        return own.stream()
                .findFirst()
                .map(first -> "Tables of " + NoteText.identifier(first.text("database"))
                        + (first.number("total") > own.size() ? " include " : ": ")
                        + NoteText.brief(
                                own.stream()
                                        .map(table -> NoteText.identifier(table.text("table")))
                                        .collect(joining(", ")),
                                MAX_LIST_CHARS)
                        + ".");
    }

    private static Optional<TableName> front(CatalogRow table) {
        return DistributedTable.over(table).stream().findFirst().map(DistributedTable::name);
    }

    private static Optional<String> nearest(Stream<String> names) {
        return names.reduce((some, next) -> some + ", " + next).map(all -> "Nearest: " + all + ".");
    }

    private static String column(CatalogRow column, List<TableName> tables) {
        return (tables.size() > 1 ? NoteText.identifier(column.text("table")) + "." : "")
                + NoteText.identifier(column.text("name"));
    }

    private static String remark(String comment) {
        return comment.isEmpty() ? "" : " (" + NoteText.brief(comment, 60) + ")";
    }
}
