package io.clickhousex.advice.change.users;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.lineage.LineageLink;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What depends on the tables of a database that is dropped, detached or renamed. */
public final class DatabaseUsersHazard implements ChangeHazard<Change.DatabaseRemoval> {

    @Override
    public Class<Change.DatabaseRemoval> kind() {
        return Change.DatabaseRemoval.class;
    }

    @Override
    public String subject(Change.DatabaseRemoval change) {
        return "what uses " + NoteText.identifier(change.target().table().name());
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.DatabaseRemoval change, ChangeProbe probe) {
        if (change.fate() == Change.Fate.EMPTIED) {
            return Stream.empty();
        }
        String database = change.target().table().name();
        List<TableName> tables = probe.catalog().listings().tables(database).stream()
                .map(CatalogRow::table)
                .toList();
        // The views of a renamed database stay, and go on naming the old one.
        Predicate<TableName> stays = table ->
                change.fate() == Change.Fate.RENAMED || !table.database().equals(database);
        probe.lineage().search(tables);
        return AffectedUser.finding(
                NoteText.identifier(database),
                change.target(),
                tables.stream()
                        .filter(table -> Stream.concat(
                                        probe.lineage().from(table).stream().map(LineageLink::to),
                                        probe.lineage().into(table).stream().map(LineageLink::from))
                                .anyMatch(stays))
                        .flatMap(table -> TableUsersHazard.users(probe.table(table), change.fate(), probe, stays))
                        .toList());
    }
}
