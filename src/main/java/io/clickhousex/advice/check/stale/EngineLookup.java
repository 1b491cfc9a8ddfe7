package io.clickhousex.advice.check.stale;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.advice.tree.QueryTreeSink;
import io.clickhousex.advice.tree.TreeNode;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.Json;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What the check for FINAL asks the server. Each answer is one row, and is remembered for a short while. */
record EngineLookup(GatewayCall visit) {
    /** A table of another engine neither keeps old rows nor reads one that might. */
    private static final String SUSPECT = """
            (match(engine, '(Replacing|Collapsing)MergeTree$')
             OR engine IN ('View', 'MaterializedView', 'Merge', 'Distributed', 'Buffer', 'Alias'))""";

    private static final String IN_DATABASE =
            "database = if({database:String} = '', currentDatabase(), {database:String})";

    private static final String PLAIN = """
            SELECT toJSONString(groupArray(5000)(name)) FROM system.tables WHERE %s AND NOT %s""".formatted(IN_DATABASE, SUSPECT);

    private static final String TABLE = """
            SELECT toJSONString(groupArray(map(
                'database', database, 'engine', engine, 'engine_full', engine_full, 'uuid', toString(uuid),
                'sql', multiIf(engine = 'View', as_select, engine = 'MaterializedView', create_table_query, ''),
                'final', toString(toUInt8(getSetting('final'))),
                'keys', (SELECT toJSONString(groupArray(name)) FROM system.columns
                         WHERE %1$s AND table = {name:String}
                           AND (is_in_sorting_key OR is_in_partition_key AND position(type, 'Date') > 0)))))
            FROM system.tables WHERE %1$s AND name = {name:String}""".formatted(IN_DATABASE);

    private static final String MATCHING = """
            SELECT toJSONString(groupArray(8)([database, name])) FROM system.tables
            WHERE if({pattern:Bool}, match(database, {database:String}), %s) AND match(name, {name:String}) AND %s""".formatted(IN_DATABASE, SUSPECT);

    /**
     * A row of {@code system.tables}.
     *
     * @param sql a view's select, or a materialised view's whole definition
     * @param keys the columns that all versions of a row share
     * @param alwaysFinal whether the login has {@code final=1}
     */
    record Entry(
            TableName name,
            String engine,
            String engineFull,
            String uuid,
            String sql,
            Set<String> keys,
            boolean alwaysFinal) {}

    private record Names(Set<String> all) {}

    /** One question settles a whole database. A table that is newer than its answer is not known to be plain. */
    boolean isKnownPlain(TableName table) {
        String database = table.database().isEmpty() ? visit.database().orElse("") : table.database();
        return Set.of("system", "information_schema").contains(database.toLowerCase(Locale.ROOT))
                || recall("plain", PLAIN, Map.of("database", database), Names.class, names -> new Names(texts(names)))
                        .all()
                        .contains(table.name());
    }

    Optional<Entry> entry(TableName table) {
        Map<String, String> parameters = Map.of("database", table.database(), "name", table.name());
        return recall("table", TABLE, parameters, JsonNode.class, rows -> rows)
                .valueStream()
                .findFirst()
                .map(row -> new Entry(
                        new TableName(row.path("database").asText(), table.name()),
                        row.path("engine").asText(),
                        row.path("engine_full").asText(),
                        row.path("uuid").asText(),
                        row.path("sql").asText(),
                        texts(Json.tree(row.path("keys").asText())),
                        row.path("final").asInt() == 1));
    }

    /** The first few tables that a Merge reads and that are not plain. */
    List<TableName> matching(String database, boolean databaseIsPattern, String namePattern) {
        Map<String, ?> parameters = Map.of("database", database, "pattern", databaseIsPattern, "name", namePattern);
        return recall("matching", MATCHING, parameters, JsonNode.class, rows -> rows)
                .valueStream()
                .map(row -> new TableName(row.path(0).asText(), row.path(1).asText()))
                .toList();
    }

    TreeNode tree(ReadStatement select) {
        return visit.facts()
                .recall(
                        key("tree " + select.text(), select.parameters()),
                        TreeNode.class,
                        () -> dump(select),
                        TreeNode::parse);
    }

    private String dump(ReadStatement select) {
        QueryTreeSink dump = new QueryTreeSink();
        visit.readPlan(TableReferences.withoutViewCalls(select).explain(ExplainKind.RESOLVED_TREE), dump);
        return dump.text();
    }

    private <T> T recall(
            String question, String sql, Map<String, ?> parameters, Class<T> type, Function<JsonNode, T> parse) {
        return visit.facts()
                .recall(
                        key(question, parameters),
                        type,
                        () -> ask(sql, parameters),
                        json -> parse.apply(Json.tree(json)));
    }

    /** A login that may not read the catalogue would otherwise be refused again with every query. */
    private String ask(String sql, Map<String, ?> parameters) {
        try {
            return visit.text(Guard.internal(sql, parameters));
        } catch (QueryFailure failure) {
            return switch (failure.code()) {
                case ErrorCodes.ACCESS_DENIED,
                        ErrorCodes.QUERY_CACHE_WITH_SYSTEM_TABLE,
                        ErrorCodes.QUERY_CACHE_WITH_NONDETERMINISTIC -> "[]";
                default -> throw failure;
            };
        }
    }

    private List<String> key(String question, Map<String, ?> parameters) {
        return List.of(question, visit.database().orElse(""), Json.write(new TreeMap<>(parameters)));
    }

    private static Set<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).collect(toUnmodifiableSet());
    }
}
