package io.clickhousex.testing;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;

/** The logins of the test server. To add one, add a constant: its settings profile and its grants. */
public enum Login {
    ADMIN("", "<access_management>1</access_management>"),
    READONLY_1("<readonly>1</readonly>", ""),
    READONLY_2("<readonly>2</readonly>", ""),
    CONSTRAINED("""
            <max_result_rows>50</max_result_rows>
            <max_execution_time>10</max_execution_time>
            <constraints>
              <max_result_rows><max>50</max></max_result_rows>
              <max_execution_time><max>10</max></max_execution_time>
            </constraints>
            """, ""),
    CONSTRAINED_BREAK("""
            <readonly>1</readonly>
            <max_result_rows>50</max_result_rows>
            <result_overflow_mode>break</result_overflow_mode>
            """, ""),
    READONLY_1_AS_24_8("<compatibility>24.8</compatibility><readonly>1</readonly>", ""),
    QUERY_CACHE("<use_query_cache>1</use_query_cache>", ""),
    READONLY_1_QUERY_CACHE("<readonly>1</readonly><use_query_cache>1</use_query_cache>", ""),
    READ_BREAK("""
            <readonly>1</readonly>
            <max_rows_to_read>100000</max_rows_to_read>
            <read_overflow_mode>break</read_overflow_mode>
            """, ""),
    BYTES_BREAK("""
            <readonly>1</readonly>
            <max_result_bytes>100000</max_result_bytes>
            <result_overflow_mode>break</result_overflow_mode>
            """, ""),
    TIME_BREAK("""
            <readonly>1</readonly>
            <max_execution_time>1</max_execution_time>
            <timeout_overflow_mode>break</timeout_overflow_mode>
            """, ""),
    GROUP_BY_ANY("""
            <readonly>1</readonly>
            <max_rows_to_group_by>10</max_rows_to_group_by>
            <group_by_overflow_mode>any</group_by_overflow_mode>
            """, ""),
    LIMIT_20("<readonly>1</readonly><limit>20</limit>", ""),
    OFFSET_2("<offset>2</offset>", ""),
    CHANGEABLE_BREAK("<max_rows_to_read>100000</max_rows_to_read><read_overflow_mode>break</read_overflow_mode>", ""),
    READONLY_1_FEW_ROWS("<readonly>1</readonly><max_result_rows>12</max_result_rows>", ""),
    /** The setting goes by its first name, which every version knows. From 26.9 on, a query may not send it. */
    OLD_ANALYZER("<allow_experimental_analyzer>0</allow_experimental_analyzer>", ""),
    SELECT_ON_VIEW("", "<grants><query>GRANT SELECT ON traps.shown</query></grants>"),
    SELECT_ON_SHARDED("", "<grants><query>GRANT SELECT ON d.*</query></grants>"),
    /** What the doctor asks for. */
    CLUSTER_STATUS(
            "",
            grants(
                    "SELECT ON d.*",
                    "READ ON REMOTE",
                    "SELECT ON system.clusters",
                    "SELECT ON system.columns",
                    "SELECT ON system.query_log",
                    "SELECT ON system.disks",
                    "SELECT ON system.replicas",
                    "SELECT ON system.distribution_queue",
                    "SELECT ON system.replication_queue",
                    "SELECT ON system.distributed_ddl_queue",
                    "SELECT ON system.asynchronous_metrics",
                    "SELECT ON system.parts",
                    "SELECT ON system.mutations",
                    "SELECT ON system.query_views_log",
                    "SELECT ON system.view_refreshes",
                    "SELECT ON system.kafka_consumers",
                    "SELECT ON system.dictionaries",
                    "SELECT ON system.detached_tables",
                    "SELECT ON system.detached_parts",
                    "SELECT ON system.processes")),
    SKIPS_SHARDS("<skip_unavailable_shards>1</skip_unavailable_shards>", ""),
    READONLY_1_SKIPS_SHARDS("<readonly>1</readonly><skip_unavailable_shards>1</skip_unavailable_shards>", ""),
    SELECT_ON_DRAFTED("", "<grants><query>GRANT SELECT ON drafted.*</query></grants>"),
    SELECT_ONLY("", "<grants><query>GRANT SELECT ON dw.*</query></grants>"),
    READONLY_1_SELECT_ONLY("<readonly>1</readonly>", "<grants><query>GRANT SELECT ON dw.*</query></grants>");

    /** Distinctive, so that a test can search output for it. */
    public static final String PASSWORD = "test-password-7f3a";

    /** The engine compiles an expression that it has seen three times, which tests on few rows only pay for. */
    private static final String NO_COMPILING =
            "<compile_expressions>0</compile_expressions><compile_aggregate_expressions>0</compile_aggregate_expressions>"
                    + "<compile_sort_description>0</compile_sort_description>";

    private final String settingsXml;
    private final String rightsXml;

    Login(String settingsXml, String rightsXml) {
        this.settingsXml = settingsXml;
        this.rightsXml = rightsXml;
    }

    private static String grants(String... grants) {
        return Arrays.stream(grants)
                .map("<query>GRANT %s</query>"::formatted)
                .collect(joining("", "<grants>", "</grants>"));
    }

    public String user() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Every login, as a file for {@code users.d}. */
    public static String usersXml() {
        return "<clickhouse><profiles>"
                + Arrays.stream(values()).map(Login::profileXml).collect(joining())
                + "</profiles><users>"
                + Arrays.stream(values()).map(Login::userXml).collect(joining())
                + "</users></clickhouse>";
    }

    private String profileXml() {
        return "<%1$s>%2$s%3$s</%1$s>".formatted(user(), NO_COMPILING, settingsXml);
    }

    private String userXml() {
        return """
                <%1$s>
                  <password>%2$s</password>
                  <networks><ip>::/0</ip></networks>
                  <profile>%1$s</profile>
                  %3$s
                </%1$s>
                """.formatted(user(), PASSWORD, rightsXml);
    }
}
