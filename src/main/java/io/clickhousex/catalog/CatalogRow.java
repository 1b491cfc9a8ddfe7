package io.clickhousex.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.Json;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Map;

/** One row of one of our own selects, read by column name. */
public record CatalogRow(JsonNode json) {
    /** The rows travel as one cell, which a login that is capped at a few result rows can still read. */
    public static List<CatalogRow> all(GatewayCall call, String select, Map<String, ?> parameters) {
        return parse(fetch(call, select, parameters));
    }

    /** The same for a select over a cluster, leaving out the nodes that do not answer. */
    public static List<CatalogRow> ofLivingNodes(GatewayCall call, String select, Map<String, ?> parameters) {
        return parse("[" + call.text(packed(select, parameters).pastDeadNodes()) + "]");
    }

    static String fetch(GatewayCall call, String select, Map<String, ?> parameters) {
        return "[" + call.text(packed(select, parameters)) + "]";
    }

    private static ReadStatement packed(String select, Map<String, ?> parameters) {
        String packed =
                "SELECT arrayStringConcat(groupArray(formatRowNoNewline('JSONEachRow', *)), ',') FROM (" + select + ")";
        return Guard.internal(packed, parameters);
    }

    static List<CatalogRow> parse(String fetched) {
        return Json.tree(fetched).valueStream().map(CatalogRow::new).toList();
    }

    public boolean has(String column) {
        return json.hasNonNull(column);
    }

    /** NULL reads as the empty string. */
    public String text(String column) {
        return json.required(column).asText("");
    }

    /** NULL reads as 0. */
    public long number(String column) {
        return json.required(column).asLong();
    }

    public List<String> texts(String column) {
        return json.required(column).valueStream().map(JsonNode::asText).toList();
    }

    /** From the columns {@code database} and {@code table}. */
    public TableName table() {
        return new TableName(text("database"), text("table"));
    }
}
