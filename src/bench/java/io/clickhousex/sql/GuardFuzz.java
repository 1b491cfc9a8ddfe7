package io.clickhousex.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.rules.GuardContext;
import io.clickhousex.sql.rules.ReadKindRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Jazzer's target: any text is refused with a short {@link UserException}, or stays one read. A value stays one string. */
public final class GuardFuzz {
    private GuardFuzz() {}

    /** The input is a statement, then a NUL, then the text of its parameters. */
    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = new String(input, UTF_8).split("\0", 2);
        String sql = parts[0];
        String value = parts.length > 1 ? parts[1] : "1";
        Map<String, ?> parameters = Map.of("a", value, "l", List.of(value), "m", Map.of(value, value));

        admitted(() -> Guard.write(sql, parameters));
        admitted(() -> Guard.read(sql, parameters, GuardContext.NONE)).ifPresent(read -> {
            // A bound value that turned into SQL, or a cut in the wrong place, would show on the second pass.
            Tokens tokens = Tokens.of(read.text(), read.parameters());
            for (int i = 0; i < tokens.size(); i++) {
                assertThat(tokens.is(i, ';')).isFalse();
            }
            assertThat(ReadKindRule.check(tokens)).isEqualTo(read.kind());
        });

        Tokens literal = Tokens.of(Guard.internal("SELECT %(a)s", parameters).text(), Map.of());
        assertThat(literal.size()).isEqualTo(2);
        assertThat(literal.value(1)).isEqualTo(value);
    }

    private static <T> Optional<T> admitted(Supplier<T> guard) {
        try {
            return Optional.of(guard.get());
        } catch (UserException refused) {
            assertThat(refused.getMessage()).hasSizeBetween(10, 600);
            return Optional.empty();
        }
    }
}
