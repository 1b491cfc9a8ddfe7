package io.clickhousex.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.RunSize;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Two sets of queries that were written without sight of the checks. Each trap gets a note, and no right query does. */
@NewerServer
class OtherSchemasTest {
    static List<String> sets() {
        return RunSize.isLarge() ? List.of("second", "third") : List.of("third");
    }

    @ParameterizedTest
    @MethodSource("sets")
    void trapsAndOnlyTrapsAreNoted(String name) {
        QuerySet queries = QuerySet.named(name);
        queries.createTables();
        try (ToolCaller tools = new ToolCaller(Login.ADMIN)) {
            Map<String, ToolCaller.Result> results = Stream.concat(
                            queries.traps().stream().map(QuerySet.Trap::sql), queries.rightQueries().stream())
                    .collect(Collectors.toMap(sql -> sql, sql -> tools.call("run_query", Map.of("sql", sql))));
            assertThat(queries.traps()).hasSizeGreaterThan(75).allSatisfy(trap -> {
                ToolCaller.Result given = results.get(trap.sql());
                assertThat(warnings(given))
                        .isNotEmpty()
                        .noneMatch(note -> note.contains(" may ") || note.startsWith("Not checked"));
                trap.right()
                        .ifPresent(right -> assertThat(given.field("data"))
                                .isNotEqualTo(results.get(right).field("data")));
            });
            assertThat(queries.rightQueries())
                    .hasSizeGreaterThan(140)
                    .allSatisfy(sql -> assertThat(warnings(results.get(sql))).isEmpty());
        } finally {
            queries.dropTables();
        }
    }

    private static List<String> warnings(ToolCaller.Result result) {
        return result.lines("notes").stream()
                .filter(note -> !note.matches("(Times are in|Tuple fields|<state>) .*"))
                .toList();
    }
}
