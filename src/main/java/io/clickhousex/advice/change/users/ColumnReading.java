package io.clickhousex.advice.change.users;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.change.ChangeProbe;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.ReachedTables;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenSpan;
import io.clickhousex.sql.lex.Tokens;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How the select of a view or a dictionary uses one column of one table. */
enum ColumnReading {
    NONE,
    /** Only through {@code *}, and it passes the column on. */
    BY_STAR,
    BY_NAME,
    /** Its text has the name, but the engine would not say whose column that is. */
    PERHAPS;

    static ColumnReading of(TableInfo user, TableName table, String column, ChangeProbe probe) {
        String select = DdlReader.withArguments(user.select().orElse(""), Map.of());
        boolean isNamed = new ReachedTables(probe.catalog(), Tokens.of(select, Map.of()))
                .texts().stream().anyMatch(text -> new TokenSpan(text, 0, text.size()).mentions(column));
        if (!isNamed && !hasColumn(probe.table(user.name()), column)) {
            return NONE;
        }
        Optional<QueryTree> tree = BestEffort.quietly(() -> Optional.of(probe.tree(select)));
        if (tree.isEmpty()) {
            return PERHAPS;
        }
        boolean isUsed = Stream.<Relation>concat(
                        tree.get()
                                .all(TableScan.class)
                                .filter(scan -> scan.name().equals(table)
                                        || scan.name().name().matches("merge|cluster|clusterAllReplicas")),
                        tree.get()
                                .all(ViewScan.class)
                                .filter(view -> view.name().equals(table)))
                .flatMap(tree.get()::columnsUsedOf)
                .anyMatch(used -> isPartOf(used.name(), column));
        return !isUsed ? NONE : isNamed ? BY_NAME : BY_STAR;
    }

    static boolean hasColumn(TableInfo table, String column) {
        return table.columns().stream().anyMatch(own -> isPartOf(own.name(), column));
    }

    /** A subcolumn, or a field of a Nested column, has the column's name before its own. */
    private static boolean isPartOf(String name, String column) {
        return name.equals(column) || name.startsWith(column + ".");
    }
}
