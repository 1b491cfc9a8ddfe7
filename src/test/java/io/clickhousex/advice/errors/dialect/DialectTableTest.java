package io.clickhousex.advice.errors.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.clickhousex.advice.errors.MendFollower;
import io.clickhousex.advice.errors.dialect.DialectTable.DialectRule;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.RuleMatch;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.ToolReply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@OwnLogins
class DialectTableTest {
    private static final ToolCaller TOOLS = new ToolCaller(Login.READONLY_1);

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    static List<List<String>> examples() throws IOException {
        return MendFollower.examples("dialect-examples.txt");
    }

    @ParameterizedTest
    @MethodSource("examples")
    void theMendGivesTheValueThatTheForeignSqlMeans(List<String> example) {
        String sql = select(example);
        ToolReply reply = TOOLS.reply("run_query", Map.of("sql", sql));
        String message = reply.isError() ? reply.texts().get(0) : messageOfOlderServer(sql);
        assertThat(message).startsWith("This is not ClickHouse's SQL.").hasSizeLessThan(500);

        String value =
                MendFollower.rows(TOOLS, example.size() > 2 ? example.get(2) : MendFollower.mended(sql, message));

        if (example.get(1).matches("-?\\d{1,3}(\\.\\d+)?")) {
            assertThat(Double.parseDouble(value))
                    .as(message)
                    .isCloseTo(Double.parseDouble(example.get(1)), within(1e-6));
        } else {
            assertThat(value).as(message).isEqualTo(example.get(1));
        }
    }

    @Test
    void everyRuleHasAnExample() throws IOException {
        List<List<String>> examples = examples();
        assertThat(examples).hasSameSizeAs(DialectTable.RULES);
        for (int i = 0; i < examples.size(); i++) {
            SqlText sql = SqlText.ofRefused(select(examples.get(i)));
            assertThat(DialectTable.RULES.get(i).rule().matches(sql))
                    .as(sql.text())
                    .isNotEmpty();
        }
    }

    private static String select(List<String> example) {
        return example.get(0).startsWith("SELECT") ? example.get(0) : "SELECT " + example.get(0);
    }

    /** This engine has learnt some foreign functions, so the error of one that has not is made up. */
    private static String messageOfOlderServer(String sql) {
        SqlText text = SqlText.ofRefused(sql);
        String function = DialectTable.RULES.stream()
                .map(DialectRule::rule)
                .flatMap(rule -> rule.matches(text).stream())
                .flatMapToInt(RuleMatch::replacedTokens)
                .filter(text::isCall)
                .mapToObj(text::at)
                .findFirst()
                .orElseThrow();
        try (GatewayCall call = TOOLS.gateways()
                .of(Optional.empty())
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            ServerError error = new ServerError(
                    ServerError.UNKNOWN_FUNCTION, "Function with name `" + function + "` does not exist.", "");
            return new ForeignSql()
                    .explain(new FailedQuery(error, text, Map.of(), new Catalog(call)))
                    .orElseThrow();
        }
    }
}
