package io.clickhousex.advice.check.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.advice.check.QuerySet;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The checks give the same notes when each table of their queries is a Distributed table over two shards. */
@Embedded
class ShardedCopyTest {
    private static final TestCluster CLUSTER = TestCluster.shared();
    private static final QuerySet QUERIES = QuerySet.named("first");
    private static final ToolCaller TOOLS = new ToolCaller(CLUSTER.dsn(Login.READONLY_1));
    private static final Pattern TABLE =
            Pattern.compile("(?s)CREATE TABLE hire\\.(\\w+) (\\(.*? ORDER BY \\(?(\\w+)[^\\n]*)(?:\\nAS (.*))?");

    @BeforeAll
    static void createTables() {
        for (String statement : QUERIES.tables().strip().split(";\\R|;$", 0)) {
            Matcher table = TABLE.matcher(statement);
            if (table.matches()) {
                String name = table.group(1);
                CLUSTER.onEveryNode(
                        "CREATE TABLE hire.%s_local %s".formatted(name, table.group(2)),
                        "CREATE TABLE hire.%1$s AS hire.%1$s_local ENGINE = Distributed(shards, hire, %1$s_local, cityHash64(%2$s))"
                                .formatted(name, table.group(3)));
                Optional.ofNullable(table.group(4))
                        .ifPresent(select -> CLUSTER.insert("INSERT INTO hire." + name + " " + select));
            } else if (statement.startsWith("INSERT")) {
                CLUSTER.insert(statement);
            } else {
                CLUSTER.onEveryNode(global(statement));
            }
        }
    }

    @AfterAll
    static void dropTables() {
        TOOLS.close();
        CLUSTER.onEveryNode("DROP DATABASE hire SYNC");
    }

    /** The engine refuses a correlated subquery on a Distributed table. */
    static Stream<QuerySet.Trap> traps() {
        return QUERIES.traps().stream().filter(trap -> !trap.sql().contains("EXISTS (SELECT"));
    }

    static Stream<String> rightQueries() {
        return QUERIES.fine().stream().filter(sql -> sql.contains(" JOIN "));
    }

    @ParameterizedTest
    @MethodSource("traps")
    void aTrapGetsItsMeasuredNote(QuerySet.Trap trap) {
        assertThat(TOOLS.notes(global(trap.sql())))
                .filteredOn(note -> !note.startsWith("Each shard"))
                .singleElement()
                .asString()
                .contains(trap.says())
                .doesNotContain(" may ");
    }

    @ParameterizedTest
    @MethodSource("rightQueries")
    void aRightQueryGetsNoNote(String sql) {
        assertThat(TOOLS.notes(global(sql))).isEmpty();
    }

    /** As a cluster needs it written. */
    private static String global(String sql) {
        return sql.replace(", hire.", " CROSS JOIN hire.")
                .replaceAll(
                        "(?i)(?<!ARRAY) ((?:(?:LEFT|RIGHT|FULL|INNER|CROSS|OUTER|ANY|ASOF|SEMI|ANTI) )*JOIN|(?:NOT )?IN(?= \\(SELECT)) ",
                        " GLOBAL $1 ");
    }
}
