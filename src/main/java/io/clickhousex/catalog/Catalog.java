package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.rules.GuardContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables and columns that one call's login can see. Facts about a table are remembered for a short while. */
public record Catalog(GatewayCall call) implements GuardContext {
    private static final String IN_DATABASE =
            "database = if({database:String} = '', currentDatabase(), {database:String})";

    /** The plain tables of a small database come along, since the next query is likely to read them. */
    private static final String TABLES = """
            SELECT * FROM (
                SELECT database, name AS table, engine, engine_full, uuid, total_rows, total_bytes, active_parts, comment,
                       as_select, sorting_key, primary_key, partition_key, sampling_key, dependencies_database,
                       dependencies_table, create_table_query, toUInt8(getSetting('final')) AS always_final, %3$s
                FROM system.tables WHERE %1$s AND (name = {table:String} OR %2$s AND match(engine, 'MergeTree|View|Distributed|Memory'))
            ) AS described LEFT JOIN (
                SELECT table, groupArray([name, type, toString(is_in_sorting_key), toString(is_in_partition_key)]) AS columns
                FROM system.columns WHERE %1$s AND (table = {table:String} OR %2$s) GROUP BY table
            ) AS listed USING table
            WHERE table = {table:String} OR length(create_table_query) < 4000""";

    private static final String ONE_TABLE = TABLES.formatted(IN_DATABASE, "0", DistributedTable.mentioning("name"));
    private static final String WITH_NEIGHBOURS = TABLES.formatted(
            IN_DATABASE,
            "(SELECT count() <= 30 FROM system.tables WHERE " + IN_DATABASE + ") = 1",
            DistributedTable.mentioning("name"));

    /** Only the engines that keep outdated rows, or may read a table that does, and the local tables of shards. */
    private static final String MATCHING = """
            SELECT database, name AS table FROM system.tables
            WHERE if({pattern:Bool}, match(database, {database:String}), %s) AND match(name, {table:String})
              AND (match(engine, '.MergeTree$|View$|^(Merge|Distributed|Buffer|Alias)$') AND NOT match(engine, '^(Replicated|Shared)MergeTree')
                OR arrayExists(one -> position(one[3], '''' || name || '''') > 0, %s))
            LIMIT 8""".formatted(IN_DATABASE, DistributedTable.ALL);

    /** The engine prefers its own table function to a view of the same name. */
    private static final String IS_VIEW = """
            SELECT count() FROM system.tables
            WHERE engine = 'View' AND name = {name:String}
              AND database = if({database:String} = '', currentDatabase(), {database:String})
              AND ({database:String} != '' OR lower(name) NOT IN (SELECT lower(name) FROM system.table_functions
                                                                  WHERE lower(name) = lower({name:String})))""";

    /** Stands in the cache for a refusal, which every query would otherwise meet again. */
    private static final String REFUSED = "";

    private record Rows(Optional<List<CatalogRow>> ifAllowed) {}

    /** Thrown when the login may not read the catalogue at all. */
    public static final class Unreadable extends UserException {
        Unreadable() {
            super("The login cannot read system.tables.");
        }
    }

    public CatalogListings listings() {
        return new CatalogListings(call);
    }

    public CatalogSearch search() {
        return new CatalogSearch(call);
    }

    /** A table that is newer than what is remembered of its database is seen at once. */
    public Optional<TableInfo> table(TableName name) {
        return find(name, recall(List.of("database", name.database()), WITH_NEIGHBOURS, name.parameters()))
                .or(() -> find(
                        name, recall(List.of("table", name.database(), name.name()), ONE_TABLE, name.parameters())));
    }

    /** As it is now, whatever is remembered. */
    public Optional<TableInfo> freshTable(TableName name) {
        return find(name, CatalogRow.all(call, ONE_TABLE, name.parameters()));
    }

    /** The tables to which this one forwards a read. None for a table with rows of its own, and for a plain view. */
    public List<TableName> sourcesOf(TableInfo table) {
        String home = table.name().database();
        String uuid = table.row().text("uuid");
        return switch (table.engine()) {
            case "MaterializedView" ->
                List.of(table.storage()
                        .orElse(new TableName(
                                home,
                                uuid.matches("[0-]+") ? ".inner." + table.name().name() : ".inner_id." + uuid)));
            case "Merge" -> merged(table.engineArguments(), home);
            case "Buffer", "Alias" ->
                TableInfo.named(table.engineArguments(), home).stream().toList();
            default -> table.storage().stream().toList();
        };
    }

    /** The same for a table function, whose arguments are given as {@link DdlReader#engineArguments} gives them. */
    public List<TableName> sourcesOf(String function, List<List<String>> arguments) {
        if (function.equalsIgnoreCase("merge") && !arguments.isEmpty()) {
            return merged(arguments, "");
        }
        if (!function.matches("(?i)cluster(AllReplicas)?") || arguments.size() < 2) {
            return List.of();
        }
        String first = String.join(".", arguments.get(1));
        return first.contains(".")
                ? List.of(TableName.ofDotted(first))
                : TableInfo.named(arguments.subList(1, arguments.size()), "").stream()
                        .toList();
    }

    @Override
    public boolean isParameterisedView(Optional<String> database, String name) {
        return !call.text(Guard.internal(IS_VIEW, Map.of("database", database.orElse(""), "name", name)))
                .equals("0");
    }

    @Override
    public boolean takesQuerySettings() {
        return call.profile().get(ProfileSettings.QUERY_SETTINGS);
    }

    @Override
    public long maxQueryBytes() {
        return call.maxQueryBytes();
    }

    @Override
    public Optional<EmbeddedDsn> embedded() {
        return call.embedded();
    }

    private List<TableName> merged(List<List<String>> arguments, String home) {
        boolean isPattern = arguments.size() > 1 && arguments.get(0).size() > 1;
        String given = arguments.size() > 1 ? TableInfo.last(arguments.get(0)) : "";
        String database = given.isEmpty() ? home : given;
        String names = TableInfo.last(arguments.get(arguments.size() - 1));
        return recall(
                        List.of("matching", database, names, "" + isPattern),
                        MATCHING,
                        Map.of("database", database, "pattern", isPattern, "table", names))
                .stream()
                .map(CatalogRow::table)
                .toList();
    }

    private static Optional<TableInfo> find(TableName name, List<CatalogRow> rows) {
        return rows.stream()
                .filter(row -> row.text("table").equals(name.name()))
                .findFirst()
                .map(TableInfo::new);
    }

    private List<CatalogRow> recall(List<String> question, String select, Map<String, ?> parameters) {
        List<String> key =
                Stream.concat(question.stream(), call.database().stream()).toList();
        return call.cache()
                .recall(
                        key,
                        Rows.class,
                        () -> fetch(select, parameters),
                        text -> new Rows(text.equals(REFUSED) ? Optional.empty() : Optional.of(CatalogRow.parse(text))))
                .ifAllowed()
                .orElseThrow(Unreadable::new);
    }

    private String fetch(String select, Map<String, ?> parameters) {
        try {
            return CatalogRow.fetch(call, select, parameters);
        } catch (QueryFailure failure) {
            return switch (failure.code()) {
                case ErrorCodes.ACCESS_DENIED,
                        ErrorCodes.QUERY_CACHE_WITH_SYSTEM_TABLE,
                        ErrorCodes.QUERY_CACHE_WITH_NONDETERMINISTIC -> REFUSED;
                default -> throw failure;
            };
        }
    }
}
