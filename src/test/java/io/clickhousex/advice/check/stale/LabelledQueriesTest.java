package io.clickhousex.advice.check.stale;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.query.TrapTables;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every trap gets the note on FINAL, and no right query gets any. */
@NewerServer
@ExtendWith(TrapTables.class)
class LabelledQueriesTest {
    private static final List<String> TRAPS = queries("traps.sql");
    private static final List<String> RIGHT = queries("right.sql");

    @Test
    void theEngineAgreesWithEveryLabel() {
        assertThat(TRAPS).hasSize(65).filteredOn(sql -> !finalChanges(sql)).isEmpty();
        assertThat(RIGHT)
                .hasSize(65)
                .filteredOn(LabelledQueriesTest::finalChanges)
                .isEmpty();
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"READONLY_1", "READONLY_1_SELECT_ONLY", "CONSTRAINED", "CONSTRAINED_BREAK"})
    void trapsAndOnlyTrapsAreNoted(Login login) {
        try (ToolCaller tools = new ToolCaller(
                Warehouse.load().dsn(login), Map.of("checks", login == Login.READONLY_1 ? "measure" : "schema"))) {
            // The others judge by the query alone. Some queries return more rows than they allow.
            Function<String, List<String>> notes =
                    login == Login.READONLY_1 ? tools::notes : tools::notesWithoutRunning;

            assertThat(notesOn(TRAPS, login, notes))
                    .allSatisfy(
                            (sql, found) -> assertThat(found).as(sql).anyMatch(note -> note.contains("without FINAL")));
            assertThat(notesOn(RIGHT, login, notes))
                    .allSatisfy((sql, found) -> assertThat(found).as(sql).isEmpty());
        }
    }

    private static Map<String, List<String>> notesOn(
            List<String> queries, Login login, Function<String, List<String>> notes) {
        return queries.stream()
                .filter(sql -> login != Login.READONLY_1_SELECT_ONLY || !sql.contains("traps."))
                .collect(Collectors.toMap(sql -> sql, notes));
    }

    private static boolean finalChanges(String sql) {
        return !answer(sql, "0").equals(answer(sql, "1"));
    }

    private static List<String> answer(String sql, String withFinal) {
        return Warehouse.load()
                .query(sql, Map.of("final", withFinal, "max_threads", "1"))
                .lines()
                .sorted()
                .toList();
    }

    private static List<String> queries(String file) {
        return TrapTables.resource(file)
                .lines()
                .filter(line -> !line.startsWith("--"))
                .toList();
    }
}
