package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Follows a read through engines that forward it, such as Distributed and Merge, to the tables that keep outdated rows. */
final class VersionedTables {
    private final CheckedQuery query;

    VersionedTables(CheckedQuery query) {
        this.query = query;
    }

    /** Tables that are read without FINAL on the login's behalf, but are not in its catalogue. */
    Set<TableName> unseen() {
        Set<TableName> unseen = new LinkedHashSet<>(query.reached().unseen());
        query.reached().withoutFinal().forEach(table -> behind(table, new HashSet<>(), unseen));
        return unseen;
    }

    List<VersionedTable> behind(TableScan scan) {
        if (scan.call().isEmpty()) {
            return query.tree().tableOf(scan).map(this::behind).orElse(List.of());
        }
        return query.sourcesOf(scan).stream()
                .flatMap(table -> behind(table).stream())
                .toList();
    }

    List<VersionedTable> behind(TableInfo table) {
        return behind(table, new HashSet<>(), new HashSet<>());
    }

    /** Merge tables can read each other, so each table is entered once. */
    private List<VersionedTable> behind(TableInfo table, Set<TableName> entered, Set<TableName> missing) {
        List<VersionedTable> found =
                new ArrayList<>(VersionedTable.of(table).stream().toList());
        if (!table.isAlwaysFinal() && entered.add(table.name())) {
            for (TableName source : query.catalog().sourcesOf(table)) {
                query.catalog()
                        .table(source)
                        .ifPresentOrElse(
                                other -> found.addAll(behind(other, entered, missing)), () -> missing.add(source));
            }
        }
        return found;
    }
}
