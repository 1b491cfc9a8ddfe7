package io.clickhousex.context.stale;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The names that a login can see, and the words that the engine itself knows. */
final class SchemaNames {
    private static final List<String> ENGINE_WORDS = List.of(
            "functions",
            "table_functions",
            "settings",
            "merge_tree_settings",
            "data_type_families",
            "table_engines",
            "formats");
    private static final int SAMPLE_ROWS = 100_000;

    private final Gateway gateway;
    private final Map<TableName, Set<String>> columns = new HashMap<>();
    private final Map<String, List<TableName>> byName = new HashMap<>();
    private final Set<String> databases = new HashSet<>();
    private final Set<String> anyColumn = new HashSet<>();
    private final Set<String> engineWords;
    private final Set<String> keywords;

    SchemaNames(Gateway gateway) {
        this.gateway = gateway;
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            for (CatalogRow row : new Catalog(call).listings().names()) {
                TableName table = row.table();
                columns.put(table, Set.copyOf(row.texts("columns")));
                databases.add(table.database());
                if (!table.database().matches("(?i)system|information_schema")) {
                    byName.computeIfAbsent(table.name(), name -> new ArrayList<>())
                            .add(table);
                    anyColumn.addAll(row.texts("columns"));
                }
            }
        }
        engineWords = new HashSet<>();
        ENGINE_WORDS.forEach(table -> engineWords.addAll(texts("SELECT name AS word FROM system." + table, Map.of())));
        keywords = new HashSet<>(
                texts("SELECT arrayJoin(splitByChar(' ', upper(keyword))) AS word FROM system.keywords", Map.of()));
        keywords.addAll(KeywordSet.of(
                "AND OR NOT IN IS NULL LIKE ILIKE BETWEEN CASE WHEN THEN ELSE END AS DISTINCT INTERVAL TRUE FALSE"));
    }

    boolean isDatabase(String name) {
        return databases.contains(name);
    }

    /** Without a database, every table of that name. */
    List<TableName> tables(TableName written) {
        return written.database().isEmpty()
                ? byName.getOrDefault(written.name(), List.of())
                : Stream.of(written).filter(columns::containsKey).toList();
    }

    /** A path may lead into a column, or stop short of a nested one. A parameterised view shows no columns, so it may have any. */
    boolean hasColumn(TableName table, List<String> path) {
        Set<String> own = columns.getOrDefault(table, Set.of());
        String whole = String.join(".", path);
        return own.isEmpty()
                || own.contains(path.get(0))
                || own.stream().anyMatch(name -> (whole + ".").startsWith(name + ".") || name.startsWith(whole + "."));
    }

    Stream<TableName> tablesWith(String column) {
        return byName.values().stream()
                .flatMap(List::stream)
                .filter(table -> columns.getOrDefault(table, Set.of()).contains(column));
    }

    boolean isAnyColumn(String name) {
        return anyColumn.contains(name);
    }

    boolean isEngineWord(String name) {
        return engineWords.contains(name);
    }

    boolean isKeyword(String word) {
        return keywords.contains(word.toUpperCase(Locale.ROOT));
    }

    /** People put values in backticks too. This looks among the table's first rows, and in its enums. */
    boolean isValue(TableName table, String word) {
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            Optional<TableInfo> info = new Catalog(call)
                    .table(table)
                    .filter(found -> found.engine().matches(".*MergeTree|Distributed|Memory|.*Log"));
            List<TableInfo.Column> ofText = info.stream()
                    .flatMap(found -> found.columns().stream())
                    .filter(column -> column.type().matches(".*(String|Enum).*")
                            && !column.type().contains("AggregateFunction"))
                    .toList();
            if (ofText.stream().anyMatch(column -> column.type().contains(SqlQuoting.literal(word)))) {
                return true;
            }
            String names = ofText.stream()
                    .map(column -> SqlQuoting.identifier(column.name()))
                    .collect(joining(", "));
            return !ofText.isEmpty()
                    && !texts(
                                    "SELECT 'found' AS word FROM (SELECT toString(tuple(" + names
                                            + ")) AS context_row FROM " + table + " LIMIT " + SAMPLE_ROWS
                                            + ") WHERE positionCaseInsensitiveUTF8(context_row, {quoted:String}) > 0 LIMIT 1",
                                    Map.of("quoted", SqlQuoting.literal(word)))
                            .isEmpty();
        }
    }

    /** None if the login may not read them. */
    private List<String> texts(String select, Map<String, ?> parameters) {
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            return CatalogRow.all(call, select, parameters).stream()
                    .map(row -> row.text("word"))
                    .toList();
        } catch (QueryFailure refused) {
            return List.of();
        }
    }
}
