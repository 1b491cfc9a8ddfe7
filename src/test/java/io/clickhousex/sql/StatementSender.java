package io.clickhousex.sql;

import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.testing.TestClickHouse;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Sends statements to the real engine as the gateway does. */
public final class StatementSender {
    private StatementSender() {}

    public static String run(Statement statement) {
        Map<String, String> url = new HashMap<>();
        statement.parameters().forEach((name, value) -> url.put("param_" + name, value));
        if (statement instanceof ReadStatement) {
            url.put("readonly", "1");
        }
        return TestClickHouse.shared().query(statement.text(), url).stripTrailing();
    }

    public static String read(String sql, Map<String, ?> parameters) {
        return run(Guard.read(sql, parameters, GuardContext.NONE));
    }

    static List<String> lines(String sql) {
        return TestClickHouse.shared().query(sql).lines().toList();
    }

    public static String hex(String text) {
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }
}
