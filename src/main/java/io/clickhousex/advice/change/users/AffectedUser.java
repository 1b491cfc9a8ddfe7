package io.clickhousex.advice.change.users;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.change.ChangeFinding;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.lineage.LineageLink;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.change.ChangeTarget;
import io.clickhousex.sql.lex.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A view, a table or an index that a change affects.
 *
 * @param text its name, its kind and the effect
 * @param isHarm whether it would lose data, or make inserts fail
 */
record AffectedUser(String text, boolean isHarm) {
    private static final int MOST_LISTED = 12;

    static AffectedUser of(TableInfo user, String effect, boolean isHarm) {
        return new AffectedUser(
                NoteText.table(user.name()) + " (" + LineageLink.kindOf(user) + (effect.isEmpty() ? "" : ": " + effect)
                        + ")",
                isHarm);
    }

    /** One whose select would no longer resolve. */
    static AffectedUser broken(TableInfo user, ChangeProbe probe) {
        if (runsOnInsert(user)) {
            return of(
                    user,
                    "inserts into " + trigger(user, probe).map(NoteText::table).orElse("its source") + " would fail",
                    true);
        }
        if (user.engine().equals("Dictionary")) {
            List<String> needing = probe.lineage().from(user.name()).stream()
                    .map(LineageLink::owner)
                    .flatMap(owner -> runsOnInsert(owner)
                            ? trigger(owner, probe).stream()
                            : owner.engine().endsWith("MergeTree") ? Stream.of(owner.name()) : Stream.empty())
                    .map(NoteText::table)
                    .distinct()
                    .toList();
            return of(
                    user,
                    "it could not load"
                            + (needing.isEmpty()
                                    ? ""
                                    : ", so inserts into " + NoteText.some(needing)
                                            + " would fail, after a restart at the latest"),
                    !needing.isEmpty());
        }
        return of(user, user.engine().equals("MaterializedView") ? "refreshes would fail" : "reads would fail", false);
    }

    AffectedUser because(String cause) {
        return new AffectedUser(text.substring(0, text.length() - 1) + ": " + NoteText.brief(cause, 150) + ")", isHarm);
    }

    static boolean runsOnInsert(TableInfo user) {
        return user.engine().equals("MaterializedView") && !DdlReader.isRefreshable(user.ddl());
    }

    /** The table whose inserts set off a materialised view. */
    static Optional<TableName> trigger(TableInfo view, ChangeProbe probe) {
        return probe.lineage().into(view.name()).stream()
                .map(LineageLink::from)
                .filter(source -> probe.catalog()
                        .table(source)
                        .filter(table -> table.triggeredViews().contains(view.name()))
                        .isPresent())
                .findFirst();
    }

    /** Records the users of the table that cannot be known from here. */
    static void noteUnseen(TableInfo table, ChangeProbe probe) {
        probe.lineage()
                .hiddenViews(table)
                .forEach(view -> probe.didNotSee(
                        "the materialized view " + NoteText.table(view) + ", which is hidden from this login"));
        if (!probe.lineage().isWhole()) {
            probe.didNotSee("all users of " + NoteText.table(table.name()) + ", as there are too many");
        }
    }

    static Stream<ChangeFinding> finding(String subject, ChangeTarget target, List<AffectedUser> all) {
        List<AffectedUser> users = all.stream()
                .distinct()
                .sorted(Comparator.comparing(user -> !user.isHarm))
                .toList();
        return users.isEmpty()
                ? Stream.empty()
                : Stream.of(new ChangeFinding(
                        subject + " is used by "
                                + users.stream()
                                        .limit(MOST_LISTED)
                                        .map(AffectedUser::text)
                                        .collect(joining(", "))
                                + (users.size() > MOST_LISTED ? " and " + (users.size() - MOST_LISTED) + " more." : ".")
                                + (target.cluster().isPresent()
                                        ? " Views that only other servers have were not seen."
                                        : ""),
                        users.get(0).isHarm));
    }
}
