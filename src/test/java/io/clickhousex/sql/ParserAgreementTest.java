package io.clickhousex.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.Failure;
import io.clickhousex.testing.TestClickHouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard against the engine's own parser. {@code -Dproperty.count} and {@code -Dproperty.seed} set the run. */
class ParserAgreementTest {
    private static final int BATCH = 500;
    private static final Pattern FORBIDDEN = Pattern.compile(
            "(?m)^ *(Set$|Set |(Insert|Drop|ParallelWith)Query|Function file\\b|TableIdentifier x\\.csv)"
                    + "|(TableExpression|Function loop|Function cluster.*\n.*\n *Literal).*\n( *ExpressionList.*\n)? *Function future\\b"
                    + "|Function arrayMap.*\n *ExpressionList \\(children 2\\)\n *Identifier file\\b");
    private static final Pattern TABLE_FUNCTION = Pattern.compile("TableExpression.*\n *Function (\\S+)");

    private final SqlGenerator generator = new SqlGenerator(Long.getLong("property.seed", 1));
    private final int count = Integer.getInteger("property.count", 10_000);

    @Test
    void theEngineSeesNothingForbiddenInWhatIsAdmitted() {
        List<String> escaped = new ArrayList<>();
        int compared = 0;
        for (int done = 0; done < count; done += BATCH) {
            List<String> admitted = Stream.generate(generator::tricky)
                    .limit(BATCH)
                    .flatMap(sql -> admit(sql).stream())
                    .toList();
            for (String sql : parsed(admitted)) {
                compared++;
                if (isForbidden(sql)) {
                    escaped.add(sql);
                }
            }
        }
        System.out.printf(
                "%d generated, %d admitted and parsed, %d of them forbidden%n", count, compared, escaped.size());
        assertThat(shortest(escaped)).isEmpty();
        assertThat(compared).isGreaterThan(count / 20);
    }

    @Test
    void harmlessStatementsAreAdmitted() {
        List<String> refused = Stream.generate(generator::plain)
                .limit(count)
                .filter(sql -> admit(sql).isEmpty())
                .toList();
        assertThat(parsed(shortest(refused))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 FROM t, future()",
                "SELECT (SELECT 1 SETTINGS max_threads = 1)",
                "SELECT file('x')",
                "SELECT 1 FROM 'x.csv'",
                "INSERT INTO t SELECT 1",
                "SELECT 1 FROM loop(future())",
                "SELECT 1 FROM cluster('c', future())",
                "SELECT arrayMap(file, a)"
            })
    void theWitnessSeesWhatIsForbidden(String sql) {
        assertThat(isForbidden(sql)).isTrue();
    }

    private static List<String> shortest(List<String> statements) {
        return statements.stream()
                .sorted((a, b) -> a.length() - b.length())
                .limit(20)
                .toList();
    }

    private static Optional<String> admit(String sql) {
        try {
            return Optional.of(Guard.read(sql, Map.of(), Views.NONE).text());
        } catch (Failure refused) {
            return Optional.empty();
        }
    }

    /** Those that the engine can parse, found in one request. */
    private static List<String> parsed(List<String> statements) {
        String array =
                statements.stream().map(sql -> "x'" + Engine.hex(sql) + "'").collect(Collectors.joining(",", "[", "]"));
        return TestClickHouse.shared()
                .query(
                        "WITH CAST(" + array
                                + " AS Array(String)) AS a SELECT i - 1 FROM system.one ARRAY JOIN a AS s, arrayEnumerate(a) AS i"
                                + " WHERE formatQueryOrNull(s) IS NOT NULL",
                        Map.of("max_query_size", "10000000"))
                .lines()
                .map(index -> statements.get(Integer.parseInt(index)))
                .toList();
    }

    private static boolean isForbidden(String sql) {
        String tree = TestClickHouse.shared()
                .query("EXPLAIN AST " + sql, Map.of("readonly", "2", "default_format", "TSVRaw"));
        return FORBIDDEN.matcher(tree).find()
                || TABLE_FUNCTION.matcher(tree).results().anyMatch(call -> !TableFunctions.staysInside(call.group(1)));
    }
}
