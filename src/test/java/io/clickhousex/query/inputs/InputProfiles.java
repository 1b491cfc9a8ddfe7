package io.clickhousex.query.inputs;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Profiles on several logins of the one server, which stand for several servers. */
final class InputProfiles implements BeforeAllCallback, AfterAllCallback {
    static final TestClickHouse SERVER = TestClickHouse.shared();
    static final String IDS = "SELECT number AS id FROM numbers(3)";
    private ToolCaller tools;

    @Override
    public void beforeAll(ExtensionContext context) {
        SERVER.execute("CREATE DATABASE inputs");
        SERVER.execute(
                "CREATE TABLE inputs.orders ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 100 AS SELECT number AS id, 10 AS total FROM numbers(100000)");
        SERVER.execute("CREATE TABLE inputs.loaded (id UInt64) ENGINE = MergeTree ORDER BY id");
        SERVER.execute("CREATE TABLE inputs.users (id UInt8, plan String) ENGINE = ReplacingMergeTree ORDER BY id");
        SERVER.execute("SYSTEM STOP MERGES inputs.users");
        SERVER.execute("INSERT INTO inputs.users VALUES (1, 'free')");
        SERVER.execute("INSERT INTO inputs.users VALUES (1, 'paid')");
        String all = "Default, writer, budget, small, narrow, closed";
        tools = new ToolCaller(Config.of(List.of(
                profile("default", Login.READONLY_1, Map.of()),
                profile("closed", Login.ADMIN, Map.of("share_with", all, "free_sql", "false")),
                profile("narrow", Login.READONLY_1_SELECT_ONLY, Map.of()),
                profile("source", Login.READONLY_1, Map.of("share_with", all)),
                profile(
                        "berlin",
                        Login.ADMIN,
                        Map.of(
                                "share_with",
                                all,
                                "dsn",
                                TestClickHouse.withOption(SERVER.dsn(), "session_timezone", "Europe/Berlin"))),
                profile("capped", Login.CONSTRAINED_BREAK, Map.of("share_with", all)),
                profile("limited", Login.LIMIT_20, Map.of("share_with", all)),
                profile("budget", Login.READONLY_1, Map.of("share_with", all, "max_scan_rows", "1000")),
                profile("small", Login.READONLY_1, Map.of("share_with", all, "input_max_bytes", "1000")),
                profile("writer", Login.ADMIN, Map.of("allow_write", "true", "destructive", "confirm")))));
    }

    @Override
    public void afterAll(ExtensionContext context) {
        tools.close();
        SERVER.execute("DROP DATABASE inputs SYNC");
    }

    static Profile profile(String name, Login login, Map<String, String> fields) {
        Map<String, String> all = new HashMap<>(Map.of("dsn", SERVER.dsn(login), "probe_seconds", "30"));
        all.putAll(fields);
        return Profile.of(name, all);
    }

    static Map<String, String> input(String name, String profile, String sql) {
        return Map.of("name", name, "profile", profile, "sql", sql);
    }

    static Map<String, Object> arguments(String profile, String sql, String source, String sourceSql) {
        return new HashMap<>(Map.of("profile", profile, "sql", sql, "inputs", List.of(input("t", source, sourceSql))));
    }

    /** The last line of the result. */
    String data(Map<String, ?> arguments) {
        List<String> lines =
                tools.call("run_query", arguments).field("data").lines().toList();
        return lines.get(lines.size() - 1);
    }

    ToolCaller tools() {
        return tools;
    }
}
