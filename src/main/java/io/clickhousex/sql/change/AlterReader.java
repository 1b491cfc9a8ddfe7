package io.clickhousex.sql.change;

import static java.util.stream.Collectors.joining;

import io.clickhousex.sql.lex.TokenSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the commands of a formatted ALTER TABLE. */
final class AlterReader {
    private static final String[] COMMANDS = Stream.of(
                    "ADD APPLY ATTACH CLEAR COMMENT DELETE DETACH DROP FETCH FREEZE MATERIALIZE MODIFY MOVE REMOVE RENAME REPLACE RESET UPDATE"
                            .split(" ", -1))
            .map(word -> ", " + word)
            .toArray(String[]::new);

    private AlterReader() {}

    static Stream<Change> read(TokenSpan named, TokenSpan whole) {
        ChangeTarget target = ChangeTarget.of(named, whole);
        return commands(ChangeTarget.rest(named).before("SETTINGS")).stream()
                .flatMap(command -> command(target, command));
    }

    /** Newer servers put each command in brackets. */
    private static List<TokenSpan> commands(TokenSpan list) {
        if (list.startsWith("(")) {
            return list.split(",").stream().map(TokenSpan::bracketed).toList();
        }
        List<TokenSpan> commands = new ArrayList<>();
        for (TokenSpan rest = list;
                !rest.isEmpty();
                rest = rest.startingAt(rest.before(COMMANDS).to() + 1)) {
            commands.add(rest.before(COMMANDS));
        }
        return commands;
    }

    private static Stream<Change> command(ChangeTarget table, TokenSpan command) {
        ChangeTarget target = command.has("IF EXISTS") ? new ChangeTarget(table.table(), table.cluster(), true) : table;
        if (command.startsWith("DELETE", "UPDATE")) {
            return Stream.of(rowEdit(target, command.first(), command.afterName(), false));
        }
        TokenSpan object = command.afterName();
        String verb = command.first() + " " + object.first();
        TokenSpan rest = object.afterName().skipping("IF EXISTS");
        return switch (verb) {
            case "DROP PARTITION", "DROP PART", "REPLACE PARTITION" ->
                Stream.of(new Change.PartRemoval(target, verb, partitionFilter(object.before("FROM")), false));
            case "DETACH PARTITION", "DETACH PART" ->
                Stream.of(new Change.PartRemoval(target, verb, partitionFilter(object), true));
            case "MOVE PARTITION" ->
                object.has("TO TABLE")
                        ? Stream.of(
                                new Change.PartRemoval(target, verb, partitionFilter(object.before("TO TABLE")), true))
                        : Stream.empty();
            case "MODIFY TTL" -> Stream.of(new Change.TtlChange(target, verb, "", rest.text()));
            case "MATERIALIZE TTL" -> Stream.of(new Change.TtlChange(target, verb, "", ""));
            case "DROP COLUMN" -> Stream.of(new Change.ColumnDrop(target, verb, rest.dottedName()));
            case "CLEAR COLUMN" ->
                Stream.of(new Change.ColumnClear(target, verb, rest.dottedName(), partitionFilter(rest.after("IN"))));
            case "RENAME COLUMN" -> Stream.of(new Change.ColumnRename(target, verb, rest.dottedName()));
            case "MODIFY COLUMN" -> modification(target, verb, rest);
            case "MODIFY QUERY" ->
                Stream.of(new Change.NewView(
                        target,
                        verb,
                        Optional.empty(),
                        new TableLayout(rest.startingAt(rest.to())),
                        rest.text(),
                        false,
                        false));
            default -> Stream.empty();
        };
    }

    private static Stream<Change> modification(ChangeTarget target, String verb, TokenSpan declaration) {
        TableLayout.DeclaredColumn column = TableLayout.DeclaredColumn.of(declaration);
        String ttl = declaration
                .afterName()
                .after("TTL")
                .before("SETTINGS", "FIRST", "AFTER")
                .text();
        Stream.Builder<Change> changes = Stream.builder();
        // Such a column is not stored, whatever its type.
        if (declaration.afterName().has("EPHEMERAL")) {
            changes.add(new Change.ColumnDrop(target, verb, column.name()));
        } else if (declaration.afterName().before("REMOVE").has("ALIAS")) {
            changes.add(new Change.ColumnClear(target, verb, column.name(), ""));
        }
        if (!column.type().isEmpty()) {
            changes.add(new Change.ColumnRetype(
                    target,
                    verb,
                    column.name(),
                    column.type(),
                    !column.expression().isEmpty()));
        }
        if (!ttl.isEmpty()) {
            changes.add(new Change.TtlChange(target, verb, column.name(), ttl));
        }
        return changes.build();
    }

    /** From the assignments, if any, to the end of the condition. */
    static Change rowEdit(ChangeTarget target, String verb, TokenSpan rest, boolean isLightweight) {
        TokenSpan head = rest.before("WHERE");
        String partition =
                partitionFilter(head.startingAt(head.before("IN PARTITION").to() + 1));
        String condition = rest.after("WHERE").text();
        return new Change.RowEdit(
                target,
                verb,
                partition.isEmpty() ? condition : partition + " AND (" + condition + ")",
                head.before("IN PARTITION").split(",").stream()
                        .map(TokenSpan::dottedName)
                        .toList(),
                isLightweight);
    }

    /** The condition for {@code PARTITION …} or {@code PART …}. */
    static String partitionFilter(TokenSpan clause) {
        TokenSpan value = clause.afterName();
        if (value.isEmpty() || value.startsWith("ALL")) {
            return "";
        }
        if (clause.startsWith("PART") || value.startsWith("ID")) {
            return (clause.startsWith("PART") ? "_part = " : "_partition_id = ")
                    + value.skipping("ID").text();
        }
        String values = value.elements().stream().map(TokenSpan::text).collect(joining(", "));
        return values.isEmpty() ? "" : "_partition_value = tuple(" + values + ")";
    }
}
