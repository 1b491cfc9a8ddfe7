package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.Json;
import io.clickhousex.doctor.DoctorReport;
import io.clickhousex.doctor.JsonReport;
import io.clickhousex.doctor.TextReport;
import io.clickhousex.testing.TestClickHouse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StaleKnowledgeTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeExample() {
        ContextServer.writeExample(folder);
    }

    @Test
    void currentKnowledgePasses() {
        write(folder, "prose.md", """
        # Notes
        Use `revenue_by_city` with `month`, or `run_query`. Prices are in `EUR`; see `metrics.md`, `wiki/a.md` and `dbt run`.
        `argMax`, `FINAL`, `join_use_nulls`, `2026-01-01`, `it's`, `team`, `rides`, `rides.fare`, `fare`, `system.tables`.
        ## team.rides
        `status` is `completed` or `cancelled`, and `channel` may be `kiosk`. The `city` is in riders.
        `d.fare > 0 and day is not null`, `arrayMap(x -> x + 1, [fare])`, `SELECT sum(fare) AS total FROM team.rides`
        ```sql
        SELECT `gone` FROM team.gone
        ```
        - filter: `day >= {since:Date}` It is large.
        """);
        write(
                folder,
                "queries/typed.sql",
                "SELECT toDate({d:String}), {ids:Array(UUID)}, {e:Enum8('a' = 1)}, {t:DateTime64(3)}, {m:Map(String, UInt8)}");
        DoctorReport report = DoctorReport.of(ContextServer.config(
                TestClickHouse.shared().dsn(), folder, "view_tools", "team.*", "free_sql", "true"));
        assertThat(report.context().orElseThrow().faults()).isEmpty();
        assertThat(report.isOk()).isTrue();
        assertThat(TextReport.of(report)).contains("Context: OK", "2 rules and 4 saved queries");
    }

    @Test
    void eachStaleNameRuleAndQueryIsReportedWithItsLine() {
        write(folder, "old.md", """
        # Margin
        From `team.rides.cost` and
        `team.trips`, or `sum(riders.age)`, or `old_db.rides`, or `net_margin`.
        ## team.rides
        Compare `lower(source_app)`, and `city`.
        - filter: `state = 'completed'` Renamed.
        ## team.bikes
        Dropped.
        """);
        write(folder, "queries/old.sql", "-- Old.\nSELECT price FROM team.rides WHERE day = {day:Date}");
        write(folder, "queries/run_query.sql", "SELECT 1");
        DoctorReport report =
                DoctorReport.of(ContextServer.config(TestClickHouse.shared().dsn(), folder, "free_sql", "false"));
        assertThat(report.isOk()).isFalse();
        List<String> expected = List.of(
                "run_query.sql:1: .*collides",
                "old.sql:2: .*price",
                "old.md:6: .*state",
                "old.md:2: .*cost",
                "old.md:3: .*team.trips",
                "old.md:3: .*age",
                "old.md:3: .*old_db.rides",
                "old.md:3: .*net_margin",
                "old.md:5: .*source_app",
                "old.md:5: .*city",
                "old.md:7: .*team.bikes");
        assertThat(report.context().orElseThrow().faults())
                .zipSatisfy(expected, (fault, pattern) -> assertThat(fault).containsPattern(pattern));
        assertThat(Json.tree(JsonReport.of(report)).at("/context/faults")).hasSameSizeAs(expected);
    }
}
