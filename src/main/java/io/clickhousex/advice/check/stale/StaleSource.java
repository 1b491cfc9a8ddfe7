package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.tree.TreeNode;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.TableName;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What a name in FROM leads to, where that may hold outdated rows. */
sealed interface StaleSource {
    /** A view over such a table. FINAL on a view does not reach its tables. */
    record View(TreeNode select) implements StaleSource {}

    /**
     * A table that keeps outdated rows until a merge.
     *
     * @param version the column that tells the newest row, or empty
     * @param deletion the sign or {@code is_deleted} column, or empty
     */
    record Versioned(TableName name, String engine, Set<String> keys, String version, String deletion)
            implements StaleSource {
        /** Where the engine has no version, its users order by one of their own. */
        private static final Pattern OWN_VERSION =
                Pattern.compile("(?i)(.*_)?(v|ver|version|rev|revision|seq|offset|lsn)");

        static Versioned of(EngineLookup.Entry table) {
            List<String> columns = DdlReader.engineArguments(table.engineFull()).stream()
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

        Set<ValueTaint> marks(String column, String type) {
            if (column.equals(deletion)) {
                return collapses()
                        ? EnumSet.of(ValueTaint.STALE, ValueTaint.DELETION, ValueTaint.SIGNED)
                        : EnumSet.of(ValueTaint.STALE, ValueTaint.DELETION);
            }
            if (!column.equals(version) && keys.stream().anyMatch(key -> (column + ".").startsWith(key + "."))) {
                return EnumSet.noneOf(ValueTaint.class);
            }
            boolean ordersVersions = column.equals(version)
                    || type.contains("DateTime")
                    || (version.isEmpty() && OWN_VERSION.matcher(column).matches());
            return ordersVersions ? EnumSet.of(ValueTaint.STALE, ValueTaint.VERSION) : EnumSet.of(ValueTaint.STALE);
        }
    }
}
