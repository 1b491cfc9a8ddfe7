package io.clickhousex.clickhouse.login;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.clickhouse.rows.TsvReader;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.QueryRequest;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the server what a login may change. */
public final class LoginProbe {
    /** One row, because a login may be limited to fewer rows than there are settings. */
    private static final String SETTINGS = """
            SELECT version(), toJSONString(groupArray([name, value, ifNull(min, ''), ifNull(max, ''),
                toString(readonly), toString(changed)]))
            FROM system.settings WHERE has({names:Array(String)}, name)""";

    private LoginProbe() {}

    /** No {@code readonly} is sent, since every setting would then show as locked. */
    public static LoginSettings ask(RequestSender sender, Dsn dsn, Deadline deadline) {
        Map<String, String> settings = new HashMap<>(SettingsPlan.PINNED);
        if (dsn.settings().containsKey("profile")) {
            settings.put("profile", dsn.settings().get("profile"));
        }
        LoginSettings login = ask(sender, dsn, settings, deadline);
        for (String name : Dsn.RESHAPING) {
            if (login.setting(name)
                    .filter(own -> !List.of("", "0").contains(own.value()))
                    .isPresent()) {
                throw new UserException(
                        "The login's " + name + " setting changes what every query returns. Remove it.");
            }
        }
        return login;
    }

    private static LoginSettings ask(RequestSender sender, Dsn dsn, Map<String, String> settings, Deadline deadline) {
        try {
            return fromSystemTable(sender, dsn, settings, deadline);
        } catch (QueryFailure failure) {
            // A query cache that cannot be switched off keeps the login from system tables, but not from SHOW.
            Map<String, LoginSettings.Setting> changed = new HashMap<>();
            for (List<String> row :
                    rows(sender, Guard.internal("SHOW CHANGED SETTINGS ILIKE '%'", Map.of()), settings, deadline)) {
                if (row.size() != 3) {
                    throw reshaped();
                }
                changed.put(row.get(0), new LoginSettings.Setting(row.get(2), "", "", true));
            }
            changed.put("limit", new LoginSettings.Setting(limit(sender, settings, deadline), "", "", true));
            return new LoginSettings(ServerVersion.UNKNOWN, changed);
        }
    }

    private static LoginSettings fromSystemTable(
            RequestSender sender, Dsn dsn, Map<String, String> base, Deadline deadline) {
        List<String> names = new ArrayList<>(SettingsPlan.NAMES);
        Stream.of(ParquetTypeSetting.values()).forEach(setting -> names.add(setting.key()));
        names.addAll(Dsn.RESHAPING);
        names.addAll(dsn.settings().keySet());
        Map<String, String> settings = new HashMap<>(base);
        settings.put("use_query_cache", "0");
        List<List<String>> rows = rows(sender, Guard.internal(SETTINGS, Map.of("names", names)), settings, deadline);
        if (rows.isEmpty() || rows.get(0).size() != 2) {
            throw QueryFailure.of("The one row is hidden.");
        }
        Map<String, LoginSettings.Setting> found = new HashMap<>();
        for (JsonNode row : Json.tree(rows.get(0).get(1))) {
            String name = row.path(0).asText();
            boolean hidden = name.equals("limit") && row.path(5).asInt() != 0;
            found.put(
                    name,
                    new LoginSettings.Setting(
                            hidden ? limit(sender, base, deadline) : row.path(1).asText(),
                            row.path(2).asText(),
                            row.path(3).asText(),
                            row.path(4).asInt() != 0));
        }
        return new LoginSettings(new ServerVersion(rows.get(0).get(0)), found);
    }

    /** The analyzer shows {@code limit} and {@code offset} to a query as 0. Only a plan tells their values. */
    private static String limit(RequestSender sender, Map<String, String> settings, Deadline deadline) {
        ReadStatement explain = Guard.internal("EXPLAIN json=1, actions=1 SELECT 1", Map.of());
        JsonNode plan = Json.tree(rows(sender, explain, settings, deadline).stream()
                .map(row -> row.get(0))
                .collect(Collectors.joining("\n")));
        if (plan.findPath("Offset").asLong() != 0) {
            throw new UserException("The login's offset setting hides the first rows of every result. Remove it.");
        }
        return plan.findPath("Limit").asText("0");
    }

    private static List<List<String>> rows(
            RequestSender sender, ReadStatement statement, Map<String, String> settings, Deadline deadline) {
        return sender.read(new QueryRequest(statement, settings, QueryRequest.TSV), deadline, exchange -> {
            TsvReader reader = new TsvReader(exchange.body());
            if (!reader.hasLine() || !exchange.isTsv()) {
                throw reshaped();
            }
            TextResult table = new TextResult();
            reader.readAll(table);
            return table.rows();
        });
    }

    private static UserException reshaped() {
        return new UserException(
                "The server's answer is not what was asked for. Remove any of these from the login's settings: "
                        + String.join(", ", Dsn.RESHAPING) + ".");
    }
}
