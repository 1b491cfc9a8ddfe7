package io.clickhousex.catalog.lineage;

import io.clickhousex.catalog.TableInfo;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.TableName;
import java.util.Map;

/**
 * One step that data takes.
 *
 * @param owner the end whose definition makes the link
 */
public record LineageLink(TableName from, TableName to, TableInfo owner) {
    /** Whether the owner sends rows on, as a materialised view does to its target. Otherwise it reads. */
    public boolean isWrite() {
        return owner.name().equals(from);
    }

    /** Such as {@code refreshable view}. */
    public static String kindOf(TableInfo table) {
        return switch (table.engine()) {
            case "View" ->
                DdlReader.withArguments(table.row().text("as_select"), Map.of())
                                .equals(table.row().text("as_select"))
                        ? "view"
                        : "parameterised view";
            case "MaterializedView" -> DdlReader.isRefreshable(table.ddl()) ? "refreshable view" : "materialized view";
            case "Dictionary" -> "dictionary";
            case "Merge", "Buffer", "Distributed", "Alias" -> table.engine() + " table";
            default -> table.engine().endsWith("View") ? "view" : "table";
        };
    }
}
