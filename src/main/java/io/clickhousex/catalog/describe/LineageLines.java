package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.lineage.TableLineage;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.stream.Stream;

/** The keys {@code fed_by} and {@code feeds} of a table's description. A materialised view next to the table needs no label. */
final class LineageLines {
    private static final int LIST_CHARS = 1_500;
    private static final int SELECT_CHARS = 400;

    private LineageLines() {}

    static ReplyBuilder addTo(ReplyBuilder report, Catalog catalog, TableInfo table) {
        TableLineage lineage = new TableLineage(catalog);
        TableName self = table.name();
        List<String> fedBy = lineage.upstream(self).stream()
                .map(link -> link.isWrite() && link.to().equals(self)
                        ? link.from() + ": "
                                + MiddleTruncation.middle(link.owner().row().text("as_select"), SELECT_CHARS)
                        : line(lineage, link.from(), link.to(), self))
                .toList();
        List<String> feeds = Stream.concat(
                        lineage.hiddenViews(table).stream()
                                .map(view -> view + " (materialized view, hidden from this login)"),
                        lineage.downstream(self).stream()
                                .map(link -> table.triggeredViews().contains(link.to())
                                                && lineage.kindOf(link.to()).equals("materialized view")
                                        ? link.to().toString()
                                        : line(lineage, link.to(), link.from(), self)))
                .toList();
        if (!lineage.isWhole()) {
            report.note("The lineage is too large to follow to its end.");
        }
        return report.put("fed_by", fedBy, LIST_CHARS).put("feeds", feeds, LIST_CHARS);
    }

    private static String line(TableLineage lineage, TableName other, TableName via, TableName self) {
        return other + " (" + lineage.kindOf(other) + (via.equals(self) ? "" : ", via " + via) + ")";
    }
}
