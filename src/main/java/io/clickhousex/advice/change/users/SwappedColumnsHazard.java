package io.clickhousex.advice.change.users;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.design.ViewTarget;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.change.Change;
import java.util.Map;
import java.util.stream.Stream;

/** After an EXCHANGE, the users of a name get the other table's columns. */
public final class SwappedColumnsHazard implements ChangeHazard<Change.TableSwap> {
    @Override
    public Class<Change.TableSwap> kind() {
        return Change.TableSwap.class;
    }

    @Override
    public String subject(Change.TableSwap change) {
        return "what uses " + NoteText.table(change.target().table());
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.TableSwap change, ChangeProbe probe) {
        return compare(change, NoteText.table(change.other()), ViewTarget.typesOf(probe.table(change.other())), probe);
    }

    /** The users of each column that the successor lacks, or has in another type. */
    static Stream<ChangeFinding> compare(
            Change change, String successor, Map<String, String> types, ChangeProbe probe) {
        TableInfo table = probe.table(change.target().table());
        return table.columns().stream()
                .filter(column -> !column.type().equals(types.get(column.name())))
                .flatMap(column -> {
                    String type = types.get(column.name());
                    Change.ColumnChange inEffect = type == null
                            ? new Change.ColumnRename(change.target(), change.verb(), column.name())
                            : new Change.ColumnRetype(change.target(), change.verb(), column.name(), type, false);
                    return ColumnUsersHazard.finding(
                                    table, inEffect, ColumnUsersHazard.outsideUsers(table, inEffect, probe))
                            .map(users -> new ChangeFinding(
                                    users.text() + " " + successor
                                            + (type == null
                                                    ? " lacks it."
                                                    : " has it as " + NoteText.brief(type) + "."),
                                    users.isHarm()));
                });
    }
}
