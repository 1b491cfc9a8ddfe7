package io.clickhousex.status;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.cluster.ClusterErrors;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.List;
import java.util.function.Function;

/**
 * One kind of problem.
 *
 * @param table the system table that shows it
 * @param select gives a row for each case, worst first, with the table in place of {@code %1$s} and the
 *     number of its node in place of {@code %2$s}
 */
record HealthCheck(String subject, String table, String select, Function<CatalogRow, String> wording) {
    /** Of parts in one partition, and of partitions in one table. */
    static final int TOO_MANY = 300;

    static final HealthCheck PARTS = new HealthCheck(
            "parts", "parts", """
            SELECT node, database, table, count() AS partitions, max(parts) AS most
            FROM (SELECT %2$s AS node, database, table, count() AS parts FROM %1$s WHERE active GROUP BY node, database, table, partition_id)
            GROUP BY node, database, table HAVING greatest(partitions, most) > 300
            ORDER BY most > 300 DESC, greatest(partitions, most) DESC, database, table""", row -> crowding(row.table(), row.number("partitions"), row.number("most")));

    private static final HealthCheck DISKS = new HealthCheck(
            "disks",
            "disks",
            """
            SELECT %2$s AS node, name, free_space, total_space, is_broken FROM %1$s
            WHERE is_broken OR NOT is_remote AND free_space < total_space / 10 ORDER BY free_space""",
            row -> "Disk " + SqlQuoting.name(row.text("name"))
                    + (row.number("is_broken") == 1
                            ? " is broken."
                            : " has " + CompactText.bytes(row.number("free_space")) + " free of "
                                    + CompactText.bytes(row.number("total_space"))
                                    + ": merges need room. Add space or drop old partitions."));

    private static final HealthCheck MEMORY = new HealthCheck(
            "memory",
            "asynchronous_metrics",
            """
            SELECT %2$s AS node, toUInt64(sumIf(value, metric = 'MemoryResident')) AS used,
                toUInt64(minIf(value, metric IN ('OSMemoryTotal', 'CGroupMemoryTotal') AND value > 0)) AS memory
            FROM %1$s GROUP BY node HAVING memory > 0 AND used > memory * 0.85""",
            row -> "The server uses " + CompactText.bytes(row.number("used")) + " of "
                    + CompactText.bytes(row.number("memory"))
                    + " of memory: queries may be refused. See memory_usage in system.processes.");

    private static final HealthCheck REPLICAS = new HealthCheck(
            "replicas",
            "replicas",
            """
            SELECT %2$s AS node, database, table, is_readonly, absolute_delay, queue_size FROM %1$s
            WHERE is_readonly OR absolute_delay > 60 ORDER BY is_readonly DESC, absolute_delay DESC""",
            row -> "Replica " + row.table()
                    + (row.number("is_readonly") == 1
                            ? " is read-only: check its connection to Keeper."
                            : " lags " + CompactText.seconds(row.number("absolute_delay")) + " with "
                                    + row.number("queue_size") + " queued: see system.replication_queue."));

    private static final HealthCheck MUTATIONS = new HealthCheck(
            "mutations",
            "mutations",
            """
            SELECT %2$s AS node, database, table, mutation_id, parts_to_do, latest_fail_reason, now() - create_time AS age FROM %1$s
            WHERE NOT is_done AND (latest_fail_reason != '' OR age > 3600) ORDER BY latest_fail_reason = '', age DESC""",
            row -> "Mutation " + row.text("mutation_id") + " of " + row.table() + " has "
                    + CompactText.count(row.number("parts_to_do"), "part") + " to do after "
                    + CompactText.seconds(row.number("age"))
                    + (row.text("latest_fail_reason").isEmpty()
                            ? ": see system.merges."
                            : " and is stuck; mend it or KILL MUTATION: "
                                    + CompactText.prose(row.text("latest_fail_reason"), 200)));

    private static final HealthCheck QUERIES = new HealthCheck(
            "running queries",
            "processes",
            """
            SELECT %2$s AS node, query_id, user, toUInt64(elapsed) AS age, memory_usage, normalizeQuery(query) AS shape FROM %1$s
            WHERE elapsed > 60 ORDER BY elapsed DESC""",
            row -> "Query " + CompactText.prose(row.text("query_id"), 60) + " of "
                    + SqlQuoting.name(row.text("user"))
                    + " has run "
                    + CompactText.seconds(row.number("age")) + " and holds "
                    + CompactText.bytes(row.number("memory_usage")) + ": "
                    + CompactText.prose(row.text("shape"), 200));

    private static final HealthCheck DISTRIBUTION = new HealthCheck(
            "distribution queues",
            "distribution_queue",
            """
            SELECT %2$s AS node, database, table, extract(data_path, 'shard([0-9]+)_[[:word:]]+/?$') AS shard, is_blocked, data_files,
                data_compressed_bytes, broken_data_files, last_exception FROM %1$s
            WHERE data_files > 0 AND (is_blocked OR error_count > 0) OR broken_data_files > 0 ORDER BY data_files DESC""",
            row -> "Inserts into " + row.table()
                    + (row.text("shard").isEmpty() ? "" : " for shard " + row.text("shard"))
                    + (row.number("data_files") == 0
                            ? " were set aside as broken (" + CompactText.count(row.number("broken_data_files"), "file")
                                    + "), so their rows are missing."
                            : " are stuck in the queue (" + CompactText.count(row.number("data_files"), "file") + ", "
                                    + CompactText.bytes(row.number("data_compressed_bytes")) + "), so reads miss them: "
                                    + (row.number("is_blocked") == 1
                                            ? "sending is stopped. Run SYSTEM START DISTRIBUTED SENDS there."
                                            : ClusterErrors.condensed(row.text("last_exception")) + ".")));

    private static final HealthCheck REPLICATION = new HealthCheck(
            "replication queues",
            "replication_queue",
            """
            SELECT %2$s AS node, database, table, count() AS tasks, now() - min(create_time) AS age,
                argMax(if(last_exception = '', postpone_reason, last_exception), num_tries) AS reason FROM %1$s
            WHERE num_tries > 10 AND last_exception != '' OR create_time < now() - 3600 AND NOT is_currently_executing
            GROUP BY node, database, table ORDER BY age DESC""",
            row -> "Replication of " + row.table() + " has " + CompactText.count(row.number("tasks"), "task")
                    + " stuck for up to " + CompactText.seconds(row.number("age")) + ": "
                    + (row.text("reason").isEmpty()
                            ? "see system.replication_queue."
                            : CompactText.prose(row.text("reason"), 200)));

    /** The queue is in Keeper, so any node shows all of it. */
    static final HealthCheck DDL = new HealthCheck(
            "DDL queue",
            "distributed_ddl_queue",
            """
            SELECT host, port, count() AS tasks, now() - min(query_create_time) AS age, normalizeQuery(argMin(query, entry)) AS shape
            FROM %s WHERE status IN ('Inactive', 'Active') AND query_create_time < now() - 180 GROUP BY host, port ORDER BY age DESC""",
            row -> "On " + row.text("host") + ":" + row.text("port") + ": "
                    + CompactText.count(row.number("tasks"), "ON CLUSTER statement") + " unfinished after "
                    + CompactText.seconds(row.number("age")) + ", which blocks later ones. The first: "
                    + CompactText.prose(row.text("shape"), 120));

    /** The gravest first. */
    static final List<HealthCheck> ALL = List.of(DISKS, REPLICAS, MEMORY, PARTS, MUTATIONS, QUERIES);

    static String crowding(TableName table, long partitions, long mostParts) {
        String parts =
                mostParts + " parts in one partition: inserts will be slowed, then refused. Insert in larger batches.";
        String spread = partitions + " partitions (over " + TOO_MANY
                + "), which slows inserts and reads. Use a coarser PARTITION BY.";
        return table + " has "
                + (mostParts <= TOO_MANY ? spread : partitions <= TOO_MANY ? parts : parts + " It has " + spread);
    }

    /** The same, with those that only a node with neighbours needs. */
    static final List<HealthCheck> IN_CLUSTER =
            List.of(DISKS, REPLICAS, DISTRIBUTION, REPLICATION, DDL, MEMORY, PARTS, MUTATIONS, QUERIES);
}
