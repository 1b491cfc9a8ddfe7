package io.clickhousex.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.EngineParser.Parsed;
import io.clickhousex.sql.lex.Lexer;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.RunSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard against the engine's own parser.  */
class ParserAgreementTest {
    private static final int BATCH = 2_000;

    private final SqlGenerator generator = new SqlGenerator(RunSize.seed(1));
    private final int count = RunSize.count(2_000, 100_000);
    private final List<String> faults = new ArrayList<>();
    private int compared;

    @Test
    void theEngineSeesNothingForbiddenInWhatIsAdmitted() {
        inBatches(generator::tricky, batch -> {
            List<Parsed> parsed = EngineParser.parse(
                    batch.stream().flatMap(sql -> admit(sql).stream()).toList());
            compared += parsed.size();
            parsed.stream().filter(EngineParser::isForbidden).forEach(statement -> faults.add(statement.sql()));
        });
        report("admitted and parsed", "forbidden");
    }

    @Test
    void whatIsTakenForSettingsIsSettingsToTheEngineToo() {
        Random random = new Random(RunSize.seed(1));
        inBatches(() -> generator.tricky() + " SETTINGS final" + (random.nextBoolean() ? " = 1" : ""), batch -> {
            List<Parsed> parsed = EngineParser.parse(
                    batch.stream().filter(ParserAgreementTest::losesSettings).toList());
            compared += parsed.size();
            parsed.stream()
                    .filter(statement -> !statement.canonical().matches(".* SETTINGS .*final\\b.*"))
                    .forEach(statement -> faults.add(statement.sql()));
        });
        report("with settings taken out", "without settings to the engine");
    }

    @Test
    void harmlessStatementsAreAdmitted() {
        inBatches(generator::plain, batch -> {
            List<String> refused =
                    batch.stream().filter(sql -> admit(sql).isEmpty()).toList();
            compared += batch.size() - refused.size();
            EngineParser.parse(refused).forEach(statement -> faults.add(statement.sql()));
        });
        report("harmless and admitted", "refused though the engine parses them");
    }

    @Test
    @NewerServer
    void theEngineSplitsTextIntoTheSameTokens() {
        inBatches(generator::scrambled, batch -> {
            List<String> theirs = EngineParser.tokens(batch);
            for (int i = 0; i < batch.size(); i++) {
                Optional<String> ours = theirs.get(i).equals("!") ? Optional.empty() : tokens(batch.get(i));
                compared += ours.isPresent() ? 1 : 0;
                if (ours.isPresent() && !ours.get().equals(theirs.get(i))) {
                    faults.add(batch.get(i) + " => " + ours.get() + ", not " + theirs.get(i));
                }
            }
        });
        report("lexed by both", "split differently");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 FROM t, future()",
                "SELECT (SELECT 1 SETTINGS max_threads = 1)",
                "SELECT file('x')",
                "SELECT 1 FROM 'x.csv'",
                "SELECT 1 IN `x.csv`",
                "INSERT INTO t SELECT 1",
                "DROP TABLE no_such_table",
                "SELECT 1 INTO OUTFILE 'x'",
                "DESCRIBE future()",
                "SELECT 1 FROM loop(future())",
                "SELECT 1 FROM cluster('c', future())",
                "SELECT 1 FROM viewIfPermitted(SELECT 1 ELSE future())",
                "SELECT arrayMap(file, a)",
                "SELECT * APPLY file",
                "SHOW TABLES WHERE (SELECT 1 FROM future())"
            })
    void theEnginesParserRecognisesForbiddenStatements(String sql) {
        assertThat(EngineParser.parse(List.of(sql))).singleElement().matches(EngineParser::isForbidden);
    }

    private void inBatches(Supplier<String> statements, Consumer<List<String>> check) {
        for (int done = 0; done < count; done += BATCH) {
            check.accept(Stream.generate(statements)
                    .limit(Math.min(BATCH, count - done))
                    .toList());
        }
    }

    private void report(String subject, String fault) {
        System.out.printf("%d generated, %d %s, %d %s%n", count, compared, subject, faults.size(), fault);
        assertThat(faults.stream()
                        .sorted(Comparator.comparingInt(String::length))
                        .limit(20))
                .isEmpty();
        assertThat(compared).isGreaterThan(count / 20);
    }

    private static boolean losesSettings(String sql) {
        return admit(sql).isPresent()
                && !Guard.read(sql, Map.of(), ClosingSettingsTest.TAKING_SETTINGS)
                        .settings()
                        .isEmpty();
    }

    private static Optional<String> admit(String sql) {
        try {
            return Optional.of(Guard.read(sql, Map.of(), ClosingSettingsTest.TAKING_SETTINGS)
                    .text());
        } catch (UserException refused) {
            return Optional.empty();
        }
    }

    private static Optional<String> tokens(String sql) {
        StringJoiner ranges = new StringJoiner(" ");
        try {
            Lexer lexer = new Lexer(sql);
            while (lexer.next()) {
                if (lexer.kind() != TokenKind.SYMBOL) {
                    ranges.add(bytes(sql, lexer.start()) + "-" + bytes(sql, lexer.end()));
                }
            }
        } catch (UserException refused) {
            return Optional.empty();
        }
        return Optional.of(ranges.toString());
    }

    private static int bytes(String text, int end) {
        return text.substring(0, end).getBytes(UTF_8).length;
    }
}
