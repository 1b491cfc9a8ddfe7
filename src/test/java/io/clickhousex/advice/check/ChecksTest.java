package io.clickhousex.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each trap gets a note whose mend gives the right result, and no right query gets any. */
@NewerServer
@OwnLogins
@ParameterizedClass
@EnumSource(names = {"ADMIN", "READONLY_1"})
class ChecksTest {
    private static final QuerySet QUERIES = QuerySet.named("first");
    private static final Map<Login, ToolCaller> CALLERS = new EnumMap<>(Login.class);

    private final ToolCaller tools;

    ChecksTest(Login login) {
        tools = CALLERS.computeIfAbsent(login, ToolCaller::new);
    }

    @BeforeAll
    static void createTables() {
        QUERIES.createTables();
    }

    @AfterAll
    static void dropTables() {
        CALLERS.values().forEach(ToolCaller::close);
        QUERIES.dropTables();
    }

    static List<QuerySet.Trap> traps() {
        return QUERIES.traps();
    }

    static List<String> rightQueries() {
        return QUERIES.rightQueries();
    }

    @ParameterizedTest
    @MethodSource("traps")
    void aTrapGetsOneShortNoteWhoseMendWorks(QuerySet.Trap trap) {
        assertThat(tools.notes(trap.sql()))
                .as(trap.sql())
                .singleElement()
                .asString()
                .contains(trap.says())
                .doesNotContain(" may ")
                .hasSizeLessThan(290);
        trap.right().map(QuerySet::answer).ifPresent(right -> {
            assertThat(QuerySet.answer(trap.sql())).as(trap.sql()).isNotEqualTo(right);
            trap.mended()
                    .ifPresent(mended ->
                            assertThat(QuerySet.answer(mended)).as(mended).isEqualTo(right));
        });
    }

    @ParameterizedTest
    @MethodSource("rightQueries")
    void aRightQueryGetsNoNote(String sql) {
        assertThat(tools.notes(sql)).as(sql).isEmpty();
    }
}
