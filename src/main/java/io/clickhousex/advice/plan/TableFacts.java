package io.clickhousex.advice.plan;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What the catalogue says of a table.  */
record TableFacts(TableName name, long rows, String sortingKey, String partitionKey) {
    private static final int MOST_NAMES_TO_SEND = 300;
    private static final String PARTITIONS = """
            SELECT uniqExact(partition_id) AS partitions FROM system.parts
            WHERE active AND database = {database:String} AND table = {table:String}""";

    /** By {@code database.table}. Either name may hold dots, so every split is asked for. */
    static Map<String, TableFacts> of(GatewayCall call, Collection<String> sources) {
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
            List<String> sent = names.size() > MOST_NAMES_TO_SEND ? List.of() : List.copyOf(names);
            for (CatalogRow row :
                    unlessHidden(() -> new Catalog(call).listings().sizes(List.copyOf(databases), sent))) {
                found.put(
                        row.table().dotted(),
                        new TableFacts(
                                row.table(),
                                row.number("total_rows"),
                                unbracketed(row.text("sorting_key")),
                                row.text("partition_key")));
            }
        }
        return found;
    }

    String source() {
        return name.dotted();
    }

    /** Empty without a grant on {@code system.parts}. */
    OptionalLong partitions(GatewayCall call) {
        return unlessHidden(() -> CatalogRow.all(call, PARTITIONS, name.parameters())).stream()
                .mapToLong(row -> row.number("partitions"))
                .findFirst();
    }

    /** Each column's bytes on disk, which are zero while all parts are compact. */
    Map<String, Long> columnBytes(GatewayCall call) {
        Map<String, Long> bytes = new LinkedHashMap<>();
        unlessHidden(() -> new Catalog(call).listings().columns(name))
                .forEach(row -> bytes.put(row.text("name"), row.number("bytes")));
        return bytes;
    }

    List<SkipIndex> skipIndexes(GatewayCall call) {
        return BestEffort.quietly(() -> new Catalog(call).freshTable(name)).stream()
                .flatMap(table -> DdlReader.indexes(table.ddl()).stream())
                .flatMap(definition -> SkipIndex.of(definition).stream())
                .toList();
    }

    static boolean mentions(String expression, String column) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?![\\w(])")
                .matcher(expression)
                .find();
    }

    /** The engine keeps the brackets of {@code ORDER BY (k)}. */
    private static String unbracketed(String key) {
        Tokens tokens = Tokens.of(key, Map.of());
        return tokens.is(0, '(') && tokens.after(0) == tokens.size()
                ? unbracketed(tokens.between(1, tokens.size() - 1))
                : key;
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

    private static List<CatalogRow> unlessHidden(Supplier<List<CatalogRow>> rows) {
        try {
            return rows.get();
        } catch (QueryFailure hidden) {
            return List.of();
        }
    }
}
