package io.clickhousex.catalog;

/** Parts of the selects by which the nodes of a cluster are compared. */
public final class NodeSelects {
    /** Listing the tables of another kind of database would ask an outside server. */
    private static final String OWN_DATABASES = """
            (SELECT name FROM system.databases WHERE engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory', 'Overlay')
                AND lower(name) NOT IN ('system', 'information_schema'))""";

    /** A scalar subquery for the number of tables that have replicas. */
    public static final String REPLICATED_TABLES = """
            (SELECT count() FROM system.tables WHERE match(engine, '^(Replicated|Shared)') AND database IN %s)""".formatted(OWN_DATABASES);

    /** One row if the table exists. Takes the parameters of a table's name. */
    public static final String ONE_TABLE =
            "SELECT name FROM system.tables WHERE database = {database:String} AND name = {table:String}";

    /** Each table of each {@code node} of a cluster, with its sorted {@code columns}, as name and type. */
    public static final String COLUMNS = """
            SELECT _shard_num AS node, database, table, arraySort(groupArray(name || ' ' || type)) AS columns
            FROM clusterAllReplicas({cluster:String}, system.columns)
            WHERE database IN %s AND NOT startsWith(table, '.') GROUP BY node, database, table""".formatted(OWN_DATABASES);

    private NodeSelects() {}
}
