package io.clickhousex.advice.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A database {@code lab} of each test's own. A {@code readonly=1} login weighs a change, and the test then applies it. */
final class ChangeLab implements AfterEachCallback, BeforeEachCallback {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final ToolCaller READER = new ToolCaller(Login.READONLY_1);

    @Override
    public void beforeEach(ExtensionContext context) {
        SERVER.execute("CREATE DATABASE lab");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        SERVER.execute("DROP DATABASE IF EXISTS lab SYNC");
    }

    static ToolCaller.Result weigh(String sql) {
        return READER.call("analyze_query", Map.of("sql", sql, "database", "lab"));
    }

    static List<String> findings(String sql) {
        return weigh(sql).lines("findings");
    }

    /** All findings as one text, of a change that must count as destructive. */
    static String harm(String sql) {
        return verdict(sql, true);
    }

    /** The same of one that must not. */
    static String note(String sql) {
        return verdict(sql, false);
    }

    static void run(String... statements) {
        List.of(statements).forEach(ChangeLab::value);
    }

    static String value(String sql) {
        return SERVER.query(sql, Map.of("database", "lab", "mutations_sync", "1"))
                .strip();
    }

    static long count(String rows) {
        return Long.parseLong(value("SELECT count() FROM " + rows));
    }

    static boolean fails(String sql) {
        return catchThrowable(() -> value(sql)) != null;
    }

    private static String verdict(String sql, boolean isDestructive) {
        ToolCaller.Result result = weigh(sql);
        assertThat(result.field("destructive")).as(result.text()).isEqualTo("" + isDestructive);
        return String.join("\n", result.lines("findings"));
    }
}
