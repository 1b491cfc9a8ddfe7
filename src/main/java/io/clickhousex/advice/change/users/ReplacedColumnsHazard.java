package io.clickhousex.advice.change.users;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.design.PlannedRows;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.lineage.LineageLink;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.change.TableLayout;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** After a CREATE OR REPLACE, the users of a name get the columns of the new table or view. */
public final class ReplacedColumnsHazard implements ChangeHazard<Change.Replacement> {
    @Override
    public Class<Change.Replacement> kind() {
        return Change.Replacement.class;
    }

    @Override
    public String subject(Change.Replacement change) {
        return "what uses " + NoteText.table(change.target().table());
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.Replacement change, ChangeProbe probe) {
        TableInfo old = probe.table(change.target().table());
        boolean isUsed = !old.triggeredViews().isEmpty()
                || !probe.lineage().from(old.name()).isEmpty()
                || probe.lineage().into(old.name()).stream().anyMatch(LineageLink::isWrite);
        if (!isUsed || old.columns().isEmpty()) {
            return Stream.empty();
        }
        Map<String, String> planned = new PlannedRows(change.successor(), probe).types();
        if (planned.isEmpty()) {
            throw new UserException("The statement does not give the new columns.");
        }
        Map<String, String> types = new HashMap<>();
        for (TableInfo.Column column : old.columns()) {
            String type = planned.get(column.name());
            if (type != null) {
                types.put(column.name(), type.equals(column.type()) ? type : probe.typeName(type));
            } else if (isImplied(column.name(), change.successor().layout())) {
                types.put(column.name(), column.type());
            }
        }
        return SwappedColumnsHazard.compare(change, "The new definition", types, probe);
    }

    /** A column whose type its default gives, or a field of a Nested one, is taken to keep its type. */
    private static boolean isImplied(String name, TableLayout layout) {
        return layout.columns().stream()
                .anyMatch(column -> column.name().equals(name)
                        || (name.startsWith(column.name() + ".")
                                && TokenSpan.of(column.type()).afterName().bracketed().split(",").stream()
                                        .anyMatch(field -> name.equals(column.name() + "." + field.dottedName()))));
    }
}
