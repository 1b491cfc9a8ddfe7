package io.clickhousex.advice.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.Json;
import io.clickhousex.sql.Guard;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** What the catalogue says of a table. Each query returns one row, as a login may be limited to few. */
record TableFacts(String database, String name, long rows, String sortingKey, String partitionKey) {
    private static final int MOST_NAMES_TO_SEND = 300;
    private static final String TABLES = """
            SELECT toJSONString(groupArray([database, name, toString(ifNull(total_rows, 0)), sorting_key, partition_key]))
            FROM system.tables
            WHERE has({databases:Array(String)}, database) AND (empty({names:Array(String)}) OR has({names:Array(String)}, name))""";
    private static final String PARTITIONS = """
            SELECT uniqExact(partition_id) FROM system.parts
            WHERE active AND database = {database:String} AND table = {table:String}""";
    private static final String COLUMNS = """
            SELECT toJSONString(groupArray([name, toString(data_compressed_bytes)])) FROM system.columns
            WHERE database = {database:String} AND table = {table:String}""";

    /** By {@code database.table}. Either name may hold dots, so every split is asked for. */
    static Map<String, TableFacts> of(GatewayCall visit, Collection<String> sources) {
        Set<String> databases = new TreeSet<>();
        Set<String> names = new TreeSet<>();
        for (String source : sources) {
            for (int dot = source.indexOf('.'); dot >= 0; dot = source.indexOf('.', dot + 1)) {
                databases.add(source.substring(0, dot));
                names.add(source.substring(dot + 1));
            }
        }
        Map<String, TableFacts> found = new HashMap<>();
        if (!databases.isEmpty()) {
            Map<String, List<String>> parameters = Map.of(
                    "databases",
                    List.copyOf(databases),
                    "names",
                    names.size() > MOST_NAMES_TO_SEND ? List.of() : List.copyOf(names));
            for (JsonNode row : Json.tree(ask(visit, TABLES, parameters).orElse("[]"))) {
                TableFacts table = new TableFacts(
                        row.path(0).asText(),
                        row.path(1).asText(),
                        row.path(2).asLong(),
                        row.path(3).asText(),
                        row.path(4).asText());
                found.put(table.source(), table);
            }
        }
        return found;
    }

    String source() {
        return database + "." + name;
    }

    /** Empty without a grant on {@code system.parts}. */
    OptionalLong partitions(GatewayCall visit) {
        return askOfTable(visit, PARTITIONS).stream().mapToLong(Long::parseLong).findFirst();
    }

    /** Each column's bytes on disk, which are zero while all parts are compact. */
    Map<String, Long> columnBytes(GatewayCall visit) {
        Map<String, Long> bytes = new LinkedHashMap<>();
        Json.tree(askOfTable(visit, COLUMNS).orElse("[]"))
                .forEach(row -> bytes.put(row.path(0).asText(), row.path(1).asLong()));
        return bytes;
    }

    /** The sorting key's first expression. */
    String leadingKey() {
        int depth = 0;
        for (int at = 0; at < sortingKey.length(); at++) {
            char c = sortingKey.charAt(at);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            if (c == ',' && depth == 0) {
                return sortingKey.substring(0, at);
            }
        }
        return sortingKey;
    }

    private Optional<String> askOfTable(GatewayCall visit, String sql) {
        return ask(visit, sql, Map.of("database", database, "table", name));
    }

    private static Optional<String> ask(GatewayCall visit, String sql, Map<String, ?> parameters) {
        try {
            return Optional.of(visit.text(Guard.internal(sql, parameters)));
        } catch (QueryFailure hidden) {
            return Optional.empty();
        }
    }
}
