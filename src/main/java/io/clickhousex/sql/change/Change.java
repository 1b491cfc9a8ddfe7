package io.clickhousex.sql.change;

import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Optional;

/**
 * One thing that a write would do. An ALTER has one for each of its commands. A {@code filter} is a condition on the
 * table's rows, and is empty for all of them.
 */
public sealed interface Change {
    ChangeTarget target();

    /** As a finding names it, such as {@code DROP PARTITION}. */
    String verb();

    /**
     * A DELETE or an UPDATE.
     *
     * @param columns those that an UPDATE sets
     * @param isLightweight whether it leaves the rewriting of parts to later merges
     */
    record RowEdit(ChangeTarget target, String verb, String filter, List<String> columns, boolean isLightweight)
            implements Change {}

    /** Takes whole parts out of a table that stays. Rows that are detached or moved are kept. */
    record PartRemoval(ChangeTarget target, String verb, String filter, boolean keepsRows) implements Change {}

    /** With no column, the TTL is the table's. With no rules, it is the one that the table has. */
    record TtlChange(ChangeTarget target, String verb, String column, String rules) implements Change {}

    /** Without {@code isFinal}, the engine chooses which parts to merge. */
    record Deduplication(ChangeTarget target, String verb, String filter, String columns, boolean isFinal)
            implements Change {}

    /** A change that those who use the column may notice. */
    sealed interface ColumnChange extends Change {
        String column();
    }

    /** Takes away a column's values. */
    sealed interface ColumnLoss extends Change {
        String column();

        default String filter() {
            return "";
        }
    }

    record ColumnDrop(ChangeTarget target, String verb, String column) implements ColumnChange, ColumnLoss {}

    record ColumnRename(ChangeTarget target, String verb, String column) implements ColumnChange {}

    record ColumnRetype(ChangeTarget target, String verb, String column, String type, boolean hasDefault)
            implements ColumnChange {}

    record ColumnClear(ChangeTarget target, String verb, String column, String filter) implements ColumnLoss {}

    /** What becomes of a table's name and rows. */
    enum Fate {
        DROPPED,
        DETACHED,
        RENAMED,
        /** It is renamed, and another table is renamed to take its place. */
        SUCCEEDED,
        /** Its rows go, and its name stays in use. */
        EMPTIED;

        public boolean losesRows() {
            return this == DROPPED || this == EMPTIED;
        }
    }

    /** Takes away a table, a view or a dictionary. */
    record TableRemoval(ChangeTarget target, String verb, Fate fate) implements Change {}

    /** The target's name is the database's. A pattern such as {@code LIKE 'a%'} limits it to some tables. */
    record DatabaseRemoval(ChangeTarget target, String verb, Fate fate, String pattern) implements Change {}

    /** One half of an EXCHANGE: the other table takes the target's name. */
    record TableSwap(ChangeTarget target, String verb, TableName other) implements Change {}

    /**
     * A materialised view that is new, or gets a new select.
     *
     * @param to its target, if the statement names one
     * @param layout that of its own table, if the statement gives one
     * @param startsEmpty false if it is filled at once, or was there before
     */
    record NewView(
            ChangeTarget target,
            String verb,
            Optional<TableName> to,
            TableLayout layout,
            String select,
            boolean startsEmpty,
            boolean isRefreshable)
            implements Change {}

    /**
     * A table that is created.
     *
     * @param select that of {@code AS SELECT}, or one of the table after AS, or empty
     */
    record NewTable(ChangeTarget target, String verb, TableLayout layout, String select) implements Change {}

    /** A table or a plain view gives its name to a new one. */
    record Replacement(ChangeTarget target, String verb, NewTable successor) implements Change {}

    /**
     * With no columns, the select fills all that take values.
     *
     * @param created the table's layout, if the same statement creates it
     */
    record InsertSelect(
            ChangeTarget target, String verb, List<String> columns, String select, Optional<TableLayout> created)
            implements Change {}
}
