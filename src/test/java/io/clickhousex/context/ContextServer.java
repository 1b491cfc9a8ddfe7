package io.clickhousex.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.core.CallContext;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.function.Uncheck;

/** The tools of one profile with a context folder, over the database {@code team}. */
final class ContextServer implements AutoCloseable {
    static final String METRICS = """
        # Metrics

        ## Revenue

        Also called takings or turnover. The sum of `team.rides.fare` over completed rides.

        ## Active rider

        A rider with at least three completed rides in the month, in any city.

        ## team.rides

        One row a ride. `channel` has spelling variants, so compare `lower(trim(channel))`.

        - filter: `status = 'completed'` Cancelled rides are never charged.
        """;
    static final String BY_CITY = """
        -- Revenue of completed rides for each city, in one month.
        -- @param month Any day of the month
        -- @param top Cities to return (default: 2)
        SELECT r.city, sum(d.fare) AS revenue
        FROM team.rides AS d JOIN team.riders AS r ON r.rider_id = d.rider_id
        WHERE d.status = 'completed' AND toStartOfMonth(d.day) = toStartOfMonth({month:Date})
        GROUP BY r.city ORDER BY revenue DESC
        LIMIT {top:UInt8}
        """;
    private static final String TABLES = """
        CREATE DATABASE team;
        CREATE TABLE team.riders ENGINE = MergeTree ORDER BY rider_id AS SELECT toUInt32(number) AS rider_id, concat('Person', toString(number)) AS name, ['Lyon', 'Oslo', 'Porto'][1 + number % 3] AS city FROM numbers(30);
        CREATE TABLE team.rides ENGINE = MergeTree ORDER BY ride_id AS SELECT number AS ride_id, toUInt32(number % 30) AS rider_id, toDate('2026-01-01') + number % 50 AS day, toDecimal64(1 + number % 3, 2) AS fare, if(number % 10 = 0, 'cancelled', 'completed') AS status, ['app', 'kiosk'][1 + number % 2] AS channel, toUInt8(0) AS is_test FROM numbers(600);
        CREATE VIEW team.paid AS SELECT * FROM team.rides WHERE status = 'completed';
        CREATE VIEW team.every AS SELECT fare, status AS state FROM team.rides;
        CREATE VIEW team.riders_in AS SELECT count() AS n FROM team.riders WHERE has({cities:Array(String)}, city) AND name != {except:String} COMMENT 'Riders in some cities. @param except A name (default: nobody)';
        CREATE VIEW team.rides_by AS SELECT uniqExact({key:Identifier}) AS n FROM team.rides WHERE day >= {since:Date}""";

    static {
        List.of(TABLES.split(";\n", -1)).forEach(TestClickHouse.shared()::execute);
    }

    final List<String> warnings = new CopyOnWriteArrayList<>();
    final ToolCaller tools;
    final TeamContext context;

    ContextServer(Path folder, String... fields) {
        this(TestClickHouse.shared().dsn(), folder, fields);
    }

    /** The fields come as pairs of key and value. */
    ContextServer(String dsn, Path folder, String... fields) {
        tools = new ToolCaller(config(dsn, folder, fields));
        context = TeamContext.start(tools.toolbox(), tools.gateways(), Set.of(), warnings::add);
        tools.use(context.toolbox());
    }

    static Config config(String dsn, Path folder, String... fields) {
        Map<String, String> all = new HashMap<>(Map.of("dsn", dsn, "context", folder.toString()));
        for (int i = 0; i < fields.length; i += 2) {
            all.put(fields[i], fields[i + 1]);
        }
        return Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, all)));
    }

    static void writeExample(Path folder) {
        write(folder, "README.md", "# Bike hire\n\nAll money is in euros.\n");
        write(folder, "metrics.md", METRICS);
        write(folder, "queries/revenue_by_city.sql", BY_CITY);
    }

    static void write(Path folder, String name, String text) {
        write(folder, name, text.getBytes(UTF_8));
    }

    static void write(Path folder, String name, byte[] bytes) {
        Uncheck.run(() -> {
            Files.createDirectories(folder.resolve(name).getParent());
            // In one step, so that the server never reads half of it.
            Files.move(
                    Files.write(folder.resolve(".saving"), bytes),
                    folder.resolve(name),
                    StandardCopyOption.ATOMIC_MOVE);
        });
    }

    Toolbox now() {
        return tools.toolbox().asOf("tools/list", CallContext.detached());
    }

    List<String> toolNames() {
        return now().tools().stream().map(Tool::name).toList();
    }

    ToolCaller.Result topic(String topic) {
        return tools.call("get_context", Map.of("topic", topic));
    }

    String data(String tool, Map<String, ?> arguments) {
        return tools.call(tool, arguments).field("data").replace("\r\n", " ").strip();
    }

    @Override
    public void close() {
        context.close();
        tools.close();
    }
}
