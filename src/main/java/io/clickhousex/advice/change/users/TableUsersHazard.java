package io.clickhousex.advice.change.users;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.lineage.LineageLink;
import io.clickhousex.catalog.lineage.TableLineage;
import io.clickhousex.sql.change.Change;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What depends on a table, a view or a dictionary that is dropped, detached or renamed. */
public final class TableUsersHazard implements ChangeHazard<Change.TableRemoval> {

    @Override
    public Class<Change.TableRemoval> kind() {
        return Change.TableRemoval.class;
    }

    @Override
    public String subject(Change.TableRemoval change) {
        return "what uses " + NoteText.table(change.target().table());
    }

    @Override
    public Stream<ChangeFinding> inspect(Change.TableRemoval change, ChangeProbe probe) {
        if (change.fate() == Change.Fate.EMPTIED) {
            return Stream.empty();
        }
        TableInfo table = probe.table(change.target().table());
        // A materialised view follows the old table, and then matches neither of the two.
        Stream<AffectedUser> users = change.fate() == Change.Fate.SUCCEEDED
                ? table.triggeredViews().stream()
                        .map(view -> new AffectedUser(
                                NoteText.table(view)
                                        + " (materialized view: it would get no more rows, which EXCHANGE TABLES avoids)",
                                true))
                : users(table, change.fate(), probe, user -> true);
        return AffectedUser.finding(NoteText.table(table.name()), change.target(), users.toList());
    }

    static Stream<AffectedUser> users(
            TableInfo table, Change.Fate fate, ChangeProbe probe, Predicate<TableName> stays) {
        TableLineage lineage = probe.lineage();
        List<AffectedUser> users = new ArrayList<>();
        for (LineageLink link : lineage.into(table.name())) {
            if (link.isWrite() && stays.test(link.from())) {
                users.add(AffectedUser.broken(link.owner(), probe));
            }
        }
        Set<TableName> broken = new HashSet<>(Set.of(table.name()));
        Deque<TableName> waiting = new ArrayDeque<>(broken);
        while (!waiting.isEmpty()) {
            for (LineageLink link : lineage.from(waiting.remove())) {
                if (stays.test(link.to())) {
                    effect(link, table, fate, probe).ifPresent(users::add);
                }
                if (link.owner().engine().equals("View") && broken.add(link.to())) {
                    waiting.add(link.to());
                }
            }
        }
        AffectedUser.noteUnseen(table, probe);
        return users.stream();
    }

    private static Optional<AffectedUser> effect(
            LineageLink link, TableInfo table, Change.Fate fate, ChangeProbe probe) {
        TableInfo user = link.owner();
        if (link.isWrite()) {
            return fate == Change.Fate.RENAMED
                    ? Optional.empty()
                    : Optional.of(new AffectedUser(
                            NoteText.table(link.to()) + " (its target: it would get no more rows)",
                            AffectedUser.runsOnInsert(user)));
        }
        if (table.triggeredViews().contains(user.name()) && AffectedUser.runsOnInsert(user)) {
            return Optional.of(AffectedUser.of(user, "it would get no more rows", fate == Change.Fate.RENAMED));
        }
        return Optional.of(
                switch (user.engine()) {
                    case "Distributed", "Buffer", "Alias" ->
                        AffectedUser.of(user, "reads and inserts would fail", true);
                    case "Merge" -> AffectedUser.of(user, "it finds its tables by name", false);
                    case "View", "MaterializedView", "Dictionary" -> AffectedUser.broken(user, probe);
                    default -> AffectedUser.of(user, "its definition needs it", false);
                });
    }
}
