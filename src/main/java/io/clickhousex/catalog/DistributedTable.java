package io.clickhousex.catalog;

import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What the definition of a Distributed table says, which any login that sees the table can read.
 *
 * @param local the table that holds each shard's part of the rows
 * @param shardingKey as SQL, or empty
 * @param skipsShards whether the table's own settings leave out a shard that is down
 */
public record DistributedTable(
        TableName name, String cluster, TableName local, String shardingKey, boolean skipsShards) {
    /** A scalar subquery for them all. Listing the tables of another kind of database would ask an outside server. */
    public static final String ALL = """
        (SELECT groupArray([database, name, engine_full]) FROM system.tables WHERE engine = 'Distributed' AND database IN
          (SELECT name FROM system.databases WHERE engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory', 'Overlay')))""";

    private static final String UNSTEADY = "(?i)rand.*|generate.*|now.*|today|yesterday|row_?number.*|block.*|.*host.*";

    /** From the column {@code distributed}, which holds some of {@link #ALL}. */
    public static List<DistributedTable> in(CatalogRow row) {
        return row.json()
                .path("distributed")
                .valueStream()
                .flatMap(table ->
                        of(
                                new TableName(
                                        table.path(0).asText(), table.path(1).asText()),
                                table.path(2).asText())
                                .stream())
                .toList();
    }

    /** An item of a select list, for {@link #over}. A definition escapes some characters, so only a name's start is looked for. */
    static String mentioning(String nameColumn) {
        return "arrayFilter(one -> position(one[3], extract(" + nameColumn + ", '^[[:word:]]*')) > 0, " + ALL
                + ") AS distributed";
    }

    /** Those that read the row's table. One in its own database comes first. */
    public static List<DistributedTable> over(CatalogRow row) {
        return in(row).stream()
                .filter(table -> table.local.equals(row.table()) && !table.name.equals(table.local))
                .sorted(Comparator.comparing(table -> !table.name.database().equals(table.local.database())))
                .toList();
    }

    static Optional<DistributedTable> of(TableName name, String engineFull) {
        Tokens tokens = Tokens.of(engineFull, Map.of());
        List<List<String>> arguments = DdlReader.engineArguments(engineFull);
        if (!tokens.is(0, "Distributed") || arguments.size() < 3) {
            return Optional.empty();
        }
        List<Integer> starts = tokens.items(1);
        int end = tokens.partner(1);
        String key =
                starts.size() < 4 ? "" : tokens.between(starts.get(3), starts.size() > 4 ? starts.get(4) - 1 : end);
        boolean skips = IntStream.range(end, tokens.size())
                .anyMatch(i -> tokens.is(i, "skip_unavailable_shards")
                        && !tokens.value(i + 2).matches("0|false"));
        return TableInfo.named(arguments.subList(1, 3), name.database())
                .map(local -> new DistributedTable(name, TableInfo.last(arguments.get(0)), local, key, skips));
    }

    /** Whether the sharding key follows from this sorting key, so that all versions of a row go to one shard. */
    public boolean keepsTogether(String sortingKey) {
        Tokens sorting = Tokens.of("(" + sortingKey + ")", Map.of());
        Tokens key = Tokens.of(shardingKey, Map.of());
        Set<String> sorted = new HashSet<>();
        for (int start : sorting.items(0)) {
            sorted.add(sorting.between(start, operandEnd(sorting, start, true)));
        }
        int at = 0;
        while (at < key.size()) {
            int end = operandEnd(key, at, false);
            if (sorted.contains(key.between(at, end))) {
                at = end;
            } else if (key.isCall(at) ? key.value(at).matches(UNSTEADY) : key.isName(at)) {
                return sorted.contains(shardingKey);
            } else {
                at++;
            }
        }
        return key.size() > 0;
    }

    /**
     * Whether rows of the two tables that agree in these columns go to the same shard.
     *
     * @param equalColumns for a column of this table, the other's column that equals it
     */
    public boolean isColocatedWith(DistributedTable other, Map<String, String> equalColumns) {
        Tokens own = Tokens.of(shardingKey, Map.of());
        Tokens others = Tokens.of(other.shardingKey, Map.of());
        return cluster.equals(other.cluster)
                && own.size() > 0
                && own.size() == others.size()
                && IntStream.range(0, own.size())
                        .allMatch(i -> (own.isName(i) && !own.isCall(i))
                                ? others.value(i).equals(equalColumns.get(own.value(i)))
                                : own.text(i).equals(others.text(i))
                                        && !own.text(i).matches(UNSTEADY));
    }

    /** The end of a whole item of a key, or else of one name or call. */
    private static int operandEnd(Tokens tokens, int start, boolean wholeItem) {
        int end = tokens.isCall(start) ? tokens.after(start + 1) : start + 1;
        while (wholeItem && end < tokens.size() && !tokens.endsItem(end) && !tokens.is(end, "DESC")) {
            end = tokens.after(end);
        }
        return end;
    }
}
