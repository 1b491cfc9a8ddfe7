package io.clickhousex.advice.check.stale;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What has become of one read's outdated rows at some step of a query. */
final class StaleRowState {
    private enum Versions {
        /** The read is not among these rows. */
        NONE,
        ALL,
        NEWEST,
        ANY_ONE
    }

    private final boolean deletable;
    private Versions versions = Versions.NONE;
    private List<Set<ValueTaint>> columns = List.of();

    /** A condition on a changing column may have kept an outdated row, and dropped the current one. */
    private boolean filtered;

    /** One row is left of each key, but also of keys that were deleted. */
    private boolean undead;

    private boolean newestFirst;
    private boolean wrong;

    /** Whether the table has a sign or {@code is_deleted}, by which a key can vanish. */
    StaleRowState(boolean deletable) {
        this.deletable = deletable;
    }

    void addOutdated() {
        versions = Versions.ALL;
    }

    /** Takes in the rows of a subquery, of a side of a join, or of a branch of a union. */
    void add(StaleRowState other) {
        if (other.repeats()) {
            versions = Versions.ALL;
        } else if (versions == Versions.NONE) {
            versions = other.versions;
        }
        filtered |= other.filtered;
        undead |= other.undead;
        newestFirst |= other.newestFirst;
        wrong |= other.wrong;
    }

    boolean repeats() {
        return versions == Versions.ALL;
    }

    boolean isFiltered() {
        return filtered;
    }

    boolean isDeletable() {
        return deletable;
    }

    /** A value's taints at this step. */
    Set<ValueTaint> now(Set<ValueTaint> taints) {
        Set<ValueTaint> now = EnumSet.noneOf(ValueTaint.class);
        now.addAll(taints);
        if (versions != Versions.NONE && !repeats() && now.remove(ValueTaint.STALE) && versions == Versions.ANY_ONE) {
            now.add(ValueTaint.WRONG);
        }
        return now;
    }

    /** The value decides which rows go on, or which go together. */
    void dependOn(Set<ValueTaint> value) {
        wrong |= value.contains(ValueTaint.WRONG);
        if (value.contains(ValueTaint.STALE)) {
            filtered |= repeats();
            // A row and the row that cancels it pass any condition together, except one on the sign.
            wrong |= !repeats() || value.contains(ValueTaint.DELETION);
        } else {
            heedDeletion(value);
        }
    }

    void heedDeletion(Set<ValueTaint> value) {
        undead &= !value.contains(ValueTaint.DELETION);
    }

    void spoil() {
        wrong = true;
    }

    /** The current row is picked by its version, so no earlier condition can have put another in its place. */
    void keepCurrent() {
        filtered = false;
        reduce(Versions.NEWEST);
    }

    /** Whichever row comes first is kept. */
    void keepFirst() {
        reduce(newestFirst ? Versions.NEWEST : Versions.ANY_ONE);
    }

    /** The aggregates have been judged on their own. Sums by the sign stay sound under any condition. */
    void group(boolean bySign) {
        wrong |= undead;
        filtered &= !(bySign && deletable);
        reduce(Versions.NEWEST);
    }

    /** Rows that differ in a changing column stay apart. */
    void distinct() {
        wrong |= has(ValueTaint.WRONG);
        if (!has(ValueTaint.STALE)) {
            reduce(Versions.NEWEST);
        }
    }

    void sort(boolean byNewest) {
        newestFirst = byNewest;
    }

    void project(List<Set<ValueTaint>> values) {
        columns = new ArrayList<>(values);
    }

    List<Set<ValueTaint>> columns() {
        return columns.stream().map(this::now).toList();
    }

    /** Ends a query: what became of its columns is settled, whatever an outer query does. */
    StaleRowState finish() {
        columns = columns();
        versions = repeats() ? Versions.ALL : Versions.NONE;
        return this;
    }

    /** Whether FINAL could change which rows there are. */
    boolean areWrong() {
        return wrong || repeats() || (undead && !has(ValueTaint.DELETION));
    }

    /** Whether FINAL could change the rows or their values. */
    boolean mayMislead() {
        return areWrong() || has(ValueTaint.WRONG);
    }

    private boolean has(ValueTaint mark) {
        return columns().stream().anyMatch(column -> column.contains(mark));
    }

    private void reduce(Versions kept) {
        if (repeats()) {
            wrong |= filtered;
            undead = deletable;
            filtered = false;
            versions = kept;
        }
    }
}
