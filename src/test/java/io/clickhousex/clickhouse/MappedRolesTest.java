package io.clickhousex.clickhouse;

import static io.clickhousex.testing.StaffTables.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.results.snapshot.UnknownSnapshot;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.StaffTables;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Embedded
class MappedRolesTest {
    private static final Map<String, String> MAPPED = Map.of("role_map", StaffTables.ROLE_MAP, "allow_write", "true");
    private static final String REGIONS =
            "SELECT arrayStringConcat(arraySort(groupArray(region)), '+') AS r FROM staff.sales";

    @Test
    void grantsAndRowPoliciesFollowThePersonAndReplaceTheDsnsRoles() {
        try (ToolCaller tools = new ToolCaller(StaffTables.dsn("mapped") + "&role=hr&role=us", MAPPED)) {
            assertThat(query(tools, person("bob", "europe"), REGIONS)).contains("\"data\":\"r\\r\\neu\\r\\n\"");
            assertThat(query(tools, person("cy", "america", "europe"), REGIONS)).contains("eu+us+us");
            assertThat(query(tools, person("ann"), "SELECT count() FROM pay.notes"))
                    .contains("row_count");
            assertThat(query(tools, person("bob", "europe"), "SELECT count() FROM pay.notes"))
                    .contains("ACCESS_DENIED");
        }
    }

    @Test
    void whatOneRoleHasLearntIsNotShownInAnother() {
        try (ToolCaller tools = new ToolCaller(StaffTables.dsn("mapped"), MAPPED)) {
            Map<String, String> sales = Map.of("table", "staff.sales");
            assertThat(call(tools, person("ann", "europe"), "describe_schema", sales))
                    .contains("region");
            assertThat(call(tools, person("ann"), "describe_schema", sales)).doesNotContain("region");
        }
    }

    @Test
    void aCallerWithoutARoleIsRefusedByEveryToolAndResourceBeforeAnythingIsSent() throws IOException {
        try (RecordingProxy server = new RecordingProxy(StaffTables.dsn("mapped_writer"));
                ToolCaller tools = new ToolCaller(Config.of(List.of(Profile.of(
                        "prod", Map.of("dsn", server.dsn(), "role_map", "europe=eu", "allow_write", "true")))))) {
            Map<String, String> select = Map.of("profile", "prod", "sql", "SELECT 1");
            Map<String, Map<String, String>> calls = Map.of(
                    "list_profiles",
                    Map.of(),
                    "run_query",
                    select,
                    "analyze_query",
                    select,
                    "export_query",
                    Map.of("profile", "prod", "sql", "SELECT 1", "file", "a.csv"),
                    "run_command",
                    select,
                    "describe_schema",
                    Map.of("profile", "prod"),
                    "server_status",
                    Map.of("profile", "prod"));
            Requester stranger = person("eve", "sales", "eu");
            calls.forEach((tool, arguments) -> {
                assertThat(call(tools, stranger, tool, arguments))
                        .as(tool)
                        .contains("has no ClickHouse role for eve@example.com");
                assertThat(call(tools, Requester.LOCAL, tool, arguments))
                        .as(tool)
                        .contains("only callers who sign in");
            });
            for (String uri : List.of("chx://profiles", "chx://snapshots/0123456789abcdef0123456789abcdef")) {
                assertThatThrownBy(() -> tools.read(stranger, uri)).hasMessageContaining("has no ClickHouse role");
            }
            assertThatThrownBy(() -> tools.gateways().of(Optional.empty(), CallContext.of(stranger)))
                    .hasMessageContaining("has no ClickHouse role");
            assertThat(server.connections()).isZero();
        }
    }

    @Test
    void aCallerIsShownOnlyTheProfilesThatGiveThemARole() {
        String dsn = StaffTables.dsn("mapped");
        try (ToolCaller tools = new ToolCaller(Config.of(List.of(
                Profile.of("default", Map.of("dsn", dsn, "role_map", "europe=eu")),
                Profile.of("payroll", Map.of("dsn", dsn, "role_map", "people=hr")))))) {
            assertThat(tools.read(person("bob", "europe"), "chx://profiles"))
                    .contains("default")
                    .doesNotContain("payroll");
        }
    }

    @Test
    void everyRequestCarriesTheRolesAndThePerson() throws IOException {
        try (RecordingProxy server = new RecordingProxy(StaffTables.dsn("mapped_writer") + "&quota_key=shared");
                ToolCaller tools = new ToolCaller(server.dsn(), MAPPED)) {
            Requester ann = person("ann", "europe");
            assertThat(call(tools, ann, "run_command", Map.of("sql", "INSERT INTO pay.notes VALUES ('hello')")))
                    .contains("written_rows");
            call(tools, ann, "describe_schema", Map.of("table", "staff.sales", "values", true));
            assertThat(
                            query(
                                    tools,
                                    ann,
                                    "SELECT * FROM staff.sales CROSS JOIN (SELECT arrayJoin(range(3000)) AS a) AS x CROSS JOIN (SELECT arrayJoin(range(30000)) AS b) AS y"))
                    .contains("truncated");
            Eventually.holds(
                    "the capped query is killed",
                    () -> !server.requests("KILL QUERY").isEmpty());
            assertThat(server.requests(""))
                    .allSatisfy(request -> assertThat(request)
                            .contains("role=eu", "role=hr", "quota_key=ann%40example.com")
                            .doesNotContain("role=us", "shared"));
            assertThat(call(
                            tools,
                            person("bob", "europe"),
                            "run_command",
                            Map.of("sql", "INSERT INTO pay.notes VALUES ('no')")))
                    .contains("ACCESS_DENIED");
        }
    }

    @Test
    void thePersonIsTheQuotaKeyInTheLogOfAReadOnlyLogin() {
        String mark = UUID.randomUUID().toString();
        var unverified =
                new Requester(true, Optional.of(new VerifiedIdentity("https://issuer.test", "id ü&1")), true, Map.of());
        String dsn = TestCluster.shared().dsn(Login.READONLY_1);
        try (ToolCaller mapped = new ToolCaller(StaffTables.dsn("mapped"), MAPPED);
                ToolCaller plain = new ToolCaller(dsn);
                ToolCaller keyed = new ToolCaller(dsn + "&quota_key=team")) {
            query(mapped, person("bob", "europe"), "SELECT '" + mark + "'");
            query(plain, unverified, "SELECT '" + mark + "'");
            query(keyed, unverified, "SELECT '" + mark + "'");
        }
        TestCluster.shared().query("SYSTEM FLUSH LOGS");
        assertThat(TestCluster.shared()
                        .query("SELECT DISTINCT quota_key FROM system.query_log WHERE user != 'admin' AND query LIKE '%"
                                + mark + "%'")
                        .lines())
                .containsExactlyInAnyOrder("bob@example.com", "id ü&1", "team");
    }

    @Test
    void aSnapshotIsReadOnlyInTheRolesThatMadeIt(@TempDir Path folder) {
        try (ToolCaller tools = new ToolCaller(StaffTables.dsn("mapped"), MAPPED, folder)) {
            String uri = Json.tree(call(
                            tools,
                            person("cy", "europe", "america"),
                            "run_query",
                            Map.of("sql", REGIONS, "snapshot", true)))
                    .path("snapshot_uri")
                    .asText();
            assertThat(tools.read(person("cy", "america", "europe", "chess"), uri))
                    .contains("eu+us+us");
            for (Requester other : List.of(person("cy", "europe"), person("dee", "europe", "america"))) {
                assertThatThrownBy(() -> tools.read(other, uri)).isInstanceOf(UnknownSnapshot.class);
            }
        }
    }

    private static String query(ToolCaller tools, Requester caller, String sql) {
        return call(tools, caller, "run_query", Map.of("sql", sql));
    }

    private static String call(ToolCaller tools, Requester caller, String tool, Map<String, ?> arguments) {
        return tools.reply(caller, tool, arguments).texts().get(0);
    }
}
