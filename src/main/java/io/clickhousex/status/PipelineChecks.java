package io.clickhousex.status;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import java.util.List;

/** The problems that stop data on its way into tables. {@code {hours:UInt16}} is how far back they look. */
final class PipelineChecks {
    /** A condition on the rows of a log. */
    static final String IN_WINDOW =
            "event_date >= toDate(now() - toIntervalHour({hours:UInt16})) - 1 AND event_time > now() - toIntervalHour({hours:UInt16})";

    private static final int ERROR_CHARS = 160;

    private static final HealthCheck REFRESHES = new HealthCheck(
            "refreshable views",
            "view_refreshes",
            """
            SELECT %2$s AS node, database, view AS table, status, exception, now() - next_refresh_time AS late, now() - last_success_time AS age FROM %1$s
            WHERE exception != '' OR status IN ('Disabled', 'MissingDependencies') OR late > 60 AND status NOT LIKE 'Running%%'
            ORDER BY exception = '', late DESC, database, table""",
            row -> "Refreshable view " + row.table()
                    + (row.has("age")
                            ? ", last refreshed " + CompactText.seconds(row.number("age")) + " ago, "
                            : ", never refreshed, ")
                    + stall(row));

    /** This log also has the errors that an insert was told to ignore, and those of a queue's consumer. */
    static final HealthCheck THROWING_VIEWS = new HealthCheck(
            "materialized views",
            "query_views_log",
            "SELECT %2$s AS node, view_name AS name, count() AS failures, now() - max(event_time) AS age, argMax(exception, event_time) AS error FROM %1$s WHERE "
                    + IN_WINDOW
                    + " AND exception_code != 0 AND position(exception, 'while pushing to view ' || view_name) > 0"
                    + " GROUP BY node, name ORDER BY failures DESC, name",
            PipelineChecks::thrown);

    /** The same where that log is off or hidden. The error of a failed insert names the view. */
    static final HealthCheck FAILED_INSERTS = new HealthCheck(
            "materialized views",
            "query_log",
            "SELECT %2$s AS node, extract(exception, 'while pushing to view (.+?)(?: [(][0-9a-f-]{36}[)]|: |[.] [(]|$)') AS name, count() AS failures,"
                    + " now() - max(event_time) AS age, argMax(exception, event_time) AS error FROM %1$s WHERE "
                    + IN_WINDOW
                    + " AND exception_code != 0 AND query_kind != 'Select' AND name != '' GROUP BY node, name ORDER BY failures DESC, name",
            PipelineChecks::thrown);

    private static final HealthCheck KAFKA = new HealthCheck(
            "Kafka consumers",
            "kafka_consumers",
            """
            SELECT %2$s AS node, database, table, count() AS failures, now() - max(thrown_at) AS age, argMax(thrown, thrown_at) AS error
            FROM %1$s ARRAY JOIN `exceptions.time` AS thrown_at, `exceptions.text` AS thrown
            WHERE thrown_at > now() - toIntervalHour({hours:UInt16}) GROUP BY node, database, table ORDER BY age, database, table""",
            row -> "The Kafka consumers of " + row.table() + " had "
                    + CompactText.count(row.number("failures"), "error") + ", the last "
                    + CompactText.seconds(row.number("age")) + " ago: " + gist(row.text("error")));

    private static final HealthCheck DICTIONARIES = new HealthCheck(
            "dictionaries",
            "dictionaries",
            """
            SELECT %2$s AS node, database, name AS table, toString(status) LIKE 'LOADED%%' AS is_loaded, last_exception FROM %1$s
            WHERE last_exception != '' OR toString(status) LIKE 'FAILED%%' ORDER BY is_loaded, database, table""",
            row -> "Dictionary " + row.table()
                    + (row.number("is_loaded") == 1
                            ? " failed to reload, so it serves old values: "
                            : " failed to load, so lookups in it fail: ")
                    + gist(row.text("last_exception")));

    /** A database of another engine would fail the whole query. */
    private static final HealthCheck DETACHED_TABLES = new HealthCheck(
            "detached tables",
            "detached_tables",
            """
            SELECT %2$s AS node, database, table, is_permanently FROM %1$s
            WHERE database IN (SELECT name FROM system.databases WHERE engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Memory'))
            ORDER BY database, table""",
            row -> row.table() + " is detached"
                    + (row.number("is_permanently") == 1 ? " permanently" : " until the next restart")
                    + ", so nothing reads or writes it. Run ATTACH TABLE " + row.table() + ".");

    /** The rows of an ignored, cloned or covered part are in another, and the other reasons last only a moment. */
    private static final HealthCheck DETACHED_PARTS = new HealthCheck(
            "detached parts",
            "detached_parts",
            """
            SELECT %2$s AS node, database, table, count() AS parts, sum(bytes_on_disk) AS bytes,
                arraySort(groupUniqArray(3)(if(ifNull(reason, '') = '', 'by DETACH', assumeNotNull(reason)))) AS reasons
            FROM %1$s WHERE ifNull(reason, '') NOT IN ('ignored', 'clone', 'covered-by-broken', 'attaching', 'deleting', 'tmp-fetch')
            GROUP BY node, database, table ORDER BY bytes DESC, database, table""",
            row -> row.table() + " has " + CompactText.count(row.number("parts"), "detached part") + " ("
                    + CompactText.bytes(row.number("bytes")) + ", " + String.join(", ", row.texts("reasons"))
                    + "), whose rows queries miss. Attach or drop them.");

    /** The gravest first. */
    static final List<HealthCheck> ALL =
            List.of(THROWING_VIEWS, REFRESHES, KAFKA, DICTIONARIES, DETACHED_TABLES, DETACHED_PARTS);

    private PipelineChecks() {}

    private static String stall(CatalogRow row) {
        if (row.text("status").equals("Disabled")) {
            return "is stopped. Run SYSTEM START VIEW " + row.table() + ".";
        } else if (!row.text("exception").isEmpty()) {
            return "fails: " + gist(row.text("exception"));
        } else if (row.text("status").equals("MissingDependencies")) {
            return "DEPENDS ON a view that is missing or not refreshable.";
        }
        return "is " + CompactText.seconds(row.number("late")) + " overdue (" + row.text("status") + ").";
    }

    private static String thrown(CatalogRow row) {
        return "Materialized view " + row.text("name") + " failed on "
                + CompactText.count(row.number("failures"), "insert") + ", the last "
                + CompactText.seconds(row.number("age")) + " ago, so its target lacks those rows: "
                + gist(row.text("error"));
    }

    /** The cause alone, without the engine's account of where it arose. */
    static String gist(String error) {
        return CompactText.prose(
                error.replaceAll("Code: \\d+\\. |DB::\\w*Exception: ", "")
                        .replaceFirst(
                                "(?s)(\\. Note: |: while (executing|pushing)|\\.? [Ii]n scope |\\s\\(version \\d|,? Stack trace).*",
                                ""),
                ERROR_CHARS);
    }
}
