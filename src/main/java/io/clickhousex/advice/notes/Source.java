package io.clickhousex.advice.notes;

import io.clickhousex.sql.Definitions;
import io.clickhousex.sql.TableName;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What a name in FROM leads to, where that may hold outdated rows. */
sealed interface Source {
    /** A view over such a table. FINAL on a view does not reach its tables. */
    record View(TreeNode select) implements Source {}

    /**
     * A table that keeps outdated rows until a merge.
     *
     * @param version the column that tells the newest row, or empty
     * @param deletion the sign or {@code is_deleted} column, or empty
     */
    record Versioned(TableName name, String engine, Set<String> keys, String version, String deletion)
            implements Source {
        /** Where the engine has no version, its users order by one of their own. */
        private static final Pattern OWN_VERSION =
                Pattern.compile("(?i)(.*_)?(v|ver|version|rev|revision|seq|offset|lsn)");

        static Versioned of(Catalogue.Entry table) {
            List<String> columns = Definitions.engineArguments(table.engineFull()).stream()
                    // The first two are Keeper's path and the replica.
                    .skip(table.engine().matches("(Replicated|Shared).*") ? 2 : 0)
                    .map(argument -> argument.get(0))
                    .toList();
            String first = columns.isEmpty() ? "" : columns.get(0);
            String second = columns.size() < 2 ? "" : columns.get(1);
            return table.engine().contains("Collapsing")
                    ? new Versioned(table.name(), table.engine(), table.keys(), second, first)
                    : new Versioned(table.name(), table.engine(), table.keys(), first, second);
        }

        boolean collapses() {
            return engine.contains("Collapsing");
        }

        Set<Mark> marks(String column, String type) {
            if (column.equals(deletion)) {
                return collapses()
                        ? EnumSet.of(Mark.STALE, Mark.DELETION, Mark.SIGNED)
                        : EnumSet.of(Mark.STALE, Mark.DELETION);
            }
            if (!column.equals(version) && keys.stream().anyMatch(key -> (column + ".").startsWith(key + "."))) {
                return EnumSet.noneOf(Mark.class);
            }
            boolean ordersVersions = column.equals(version)
                    || type.contains("DateTime")
                    || (version.isEmpty() && OWN_VERSION.matcher(column).matches());
            return ordersVersions ? EnumSet.of(Mark.STALE, Mark.VERSION) : EnumSet.of(Mark.STALE);
        }
    }
}
