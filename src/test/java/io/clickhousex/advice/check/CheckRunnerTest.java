package io.clickhousex.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckRunnerTest {
    private record Fixed(String subject, Supplier<Note> note) implements Check {
        @Override
        public boolean suspects(CheckedQuery query) {
            return true;
        }

        @Override
        public Stream<Note> inspect(CheckedQuery query) {
            return Stream.of(note.get());
        }
    }

    @Test
    void theThreeWorstWarningsComeBeforeTheReadingAids() {
        assertThat(notes(
                        giving(Note.readingAid("aid")),
                        giving(Note.possible("may")),
                        giving(Note.measured("a")),
                        giving(Note.possible("might")),
                        giving(Note.measured("b"))))
                .containsExactly("a", "b", "may", "aid");
    }

    @Test
    void aCheckThatFailsIsNamedAndTheOthersGoOn() {
        assertThat(notes(
                        failing("joins", new UserException("late")),
                        failing("", new UserException("weak")),
                        failing("unions", new IllegalStateException("bug")),
                        giving(Note.measured("a"))))
                .containsExactly("a", "Not checked for joins, unions: the query could not be analysed.");
    }

    private static Check giving(Note note) {
        return new Fixed("", () -> note);
    }

    private static Check failing(String subject, RuntimeException failure) {
        return new Fixed(subject, () -> {
            throw failure;
        });
    }

    private static List<String> notes(Check... checks) {
        try (ToolCaller tools = new ToolCaller(Login.ADMIN);
                GatewayCall call = tools.gateways()
                        .of(Optional.empty())
                        .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return CheckRunner.notes(
                    List.of(checks), new CheckedQuery(call, Guard.internal("SELECT 1", Map.of()), Optional.empty()));
        }
    }
}
