package io.clickhousex.advice.change.users;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.change.design.ViewTarget;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.lineage.LineageLink;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What uses the very column that is dropped, renamed or given another type. */
public final class ColumnUsersHazard implements ChangeHazard<Change.ColumnChange> {

    @Override
    public Class<Change.ColumnChange> kind() {
        return Change.ColumnChange.class;
    }

    @Override
    public String subject(Change.ColumnChange change) {
        return "what uses " + NoteText.identifier(change.column());
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.ColumnChange change, ChangeProbe probe) {
        TableInfo table = probe.table(change.target().table());
        if (!ColumnReading.hasColumn(table, change.column())) {
            return change.target().mayBeAbsent()
                    ? Stream.empty()
                    : Stream.of(ChangeFinding.note("Not measured: " + NoteText.table(table.name())
                            + " has no column named " + NoteText.identifier(change.column()) + "."));
        }
        if (change instanceof Change.ColumnRetype retype && keepsItsType(table, retype, probe)) {
            return Stream.empty();
        }
        return finding(
                table, change, Stream.concat(outsideUsers(table, change, probe), OwnColumnUsers.of(table, change)));
    }

    static Stream<ChangeFinding> finding(TableInfo table, Change.ColumnChange change, Stream<AffectedUser> users) {
        return AffectedUser.finding(
                NoteText.table(table.name()) + "." + NoteText.identifier(change.column()),
                change.target(),
                users.toList());
    }

    static Stream<AffectedUser> outsideUsers(TableInfo table, Change.ColumnChange change, ChangeProbe probe) {
        List<AffectedUser> users = new ArrayList<>();
        Set<TableName> passOn = new HashSet<>(Set.of(table.name()));
        Set<TableName> failing = new HashSet<>();
        for (LineageLink link : probe.lineage().downstream(table.name())) {
            if (!link.isWrite() && passOn.contains(link.from())) {
                reader(link, table, change, failing, probe).ifPresent(users::add);
                if (link.owner().engine().equals("View")) {
                    passOn.add(link.to());
                }
            }
        }
        for (LineageLink link : probe.lineage().into(table.name())) {
            if (link.isWrite() && ColumnReading.hasColumn(probe.table(link.from()), change.column())) {
                users.add(writer(link.owner(), change, probe));
            }
        }
        if (change instanceof Change.ColumnRename && table.engine().equals("Distributed")) {
            table.storage()
                    .flatMap(probe.catalog()::table)
                    .filter(local -> ColumnReading.hasColumn(local, change.column()))
                    .ifPresent(local -> users.add(AffectedUser.of(
                            local, "it holds the rows, so inserts would fail until it is altered too", true)));
        }
        AffectedUser.noteUnseen(table, probe);
        return users.stream();
    }

    private static boolean keepsItsType(TableInfo table, Change.ColumnRetype retype, ChangeProbe probe) {
        return probe.typeName(retype.type()).equals(ViewTarget.typesOf(table).get(retype.column()));
    }

    /** {@code failing} gathers the views that a new type breaks, since those that read them break too. */
    private static Optional<AffectedUser> reader(
            LineageLink link, TableInfo table, Change.ColumnChange change, Set<TableName> failing, ChangeProbe probe) {
        TableInfo user = link.owner();
        if (user.select().isEmpty()) {
            return forwarder(probe.table(user.name()), change, probe);
        }
        if (failing.contains(link.from())) {
            failing.add(user.name());
            return Optional.of(AffectedUser.broken(user, probe));
        }
        ColumnReading reading = ColumnReading.of(user, table.name(), change.column(), probe);
        boolean runsOnInsert = AffectedUser.runsOnInsert(user);
        if (reading == ColumnReading.NONE) {
            return Optional.empty();
        }
        if (reading == ColumnReading.PERHAPS) {
            return Optional.of(
                    AffectedUser.of(user, "it has the name, but its select could not be analysed", runsOnInsert));
        }
        if (change instanceof Change.ColumnRetype retype) {
            return Optional.of(retyped(user, new RetypedSelect(table, retype.column(), retype.type(), probe), failing));
        }
        if (change instanceof Change.ColumnDrop
                && runsOnInsert
                && table.triggeredViews().contains(user.name())) {
            return Optional.of(AffectedUser.of(user, "ClickHouse refuses the drop, or inserts would fail", true));
        }
        if (reading == ColumnReading.BY_STAR) {
            boolean stores = user.engine().equals("MaterializedView");
            return Optional.of(AffectedUser.of(
                    user,
                    stores ? "it would store defaults for it" : "reads of that column, or of *, would fail",
                    stores));
        }
        return Optional.of(AffectedUser.broken(user, probe));
    }

    private static AffectedUser retyped(TableInfo user, RetypedSelect retyped, Set<TableName> failing) {
        try {
            Optional<String> fault = retyped.fault(user);
            fault.ifPresent(unused -> failing.add(user.name()));
            return fault.map(cause -> AffectedUser.broken(user, retyped.probe()).because(cause))
                    .orElseGet(() -> AffectedUser.of(user, "it would still run", false));
        } catch (UserException refusedOrLate) {
            return AffectedUser.of(
                    user, "whether it would still run was not measured", AffectedUser.runsOnInsert(user));
        }
    }

    /** A table that keeps its own list of the columns. */
    private static Optional<AffectedUser> forwarder(TableInfo user, Change.ColumnChange change, ChangeProbe probe) {
        if (!user.engine().matches("Distributed|Buffer|Merge") || !ColumnReading.hasColumn(user, change.column())) {
            return Optional.empty();
        }
        if (change instanceof Change.ColumnRetype retype) {
            return keepsItsType(user, retype, probe)
                    ? Optional.empty()
                    : Optional.of(AffectedUser.of(user, "it keeps the old type until it is altered too", false));
        }
        return Optional.of(
                switch (user.engine()) {
                    case "Distributed" -> AffectedUser.of(user, "inserts would fail until it is altered too", true);
                    case "Buffer" -> AffectedUser.of(user, "values inserted there would be lost", true);
                    default -> AffectedUser.of(user, "it would no longer read these values", false);
                });
    }

    /** A materialised view that fills the column. */
    private static AffectedUser writer(TableInfo view, Change.ColumnChange change, ChangeProbe probe) {
        if (change instanceof Change.ColumnRetype retype) {
            return ViewTarget.misfit(view.select().orElseThrow(), Map.of(retype.column(), retype.type()), probe)
                    .map(fault -> AffectedUser.broken(view, probe).because(fault))
                    .orElseGet(() -> AffectedUser.of(view, "it fills it", false));
        }
        return AffectedUser.of(
                view,
                change instanceof Change.ColumnRename
                        ? "it fills it by name, so new rows would get defaults"
                        : "its values for it would be discarded",
                true);
    }
}
