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
        TableInfo table = probe.table(change.target().table());
        Map<String, String> types = ViewTarget.typesOf(probe.table(change.other()));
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
                                    users.text() + " " + NoteText.table(change.other())
                                            + (type == null
                                                    ? " lacks it."
                                                    : " has it as " + NoteText.brief(type) + "."),
                                    users.isHarm()));
                });
    }
}
