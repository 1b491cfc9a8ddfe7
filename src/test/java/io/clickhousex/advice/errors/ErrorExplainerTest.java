package io.clickhousex.advice.errors;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ErrorExplainerTest {
    private static final ToolCaller TOOLS = new ToolCaller(Warehouse.load().dsn());

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT revenue FROM dw.orders                              | Nearest: net_amt (Revenue in USD, net of tax).
            SELECT sum(total_revenue) FROM dw.orders                   | Nearest: net_amt
            SELECT o.netAmt FROM dw.orders o                           | Nearest: net_amt
            SELECT stauts FROM dw.orders                               | Nearest: status
            SELECT created FROM dw.orders                              | Nearest: created_at
            SELECT segmnet FROM dw.orders JOIN dw.customers USING (user_id) | Nearest: customers.segment
            SELECT zzz FROM dw.customers                               | user_id, name, country, segment, signup
            SELECT screen.z FROM dw.events                             | screen.w
            SELECT 1 FROM dw.orders WHERE status = "paid"              | a string takes single quotes
            SELECT nothing                                             | system.columns
            SELECT 1 FROM dw.order                                     | Nearest: dw.orders
            SELECT 1 FROM customers                                    | Nearest: dw.customers. (
            SELECT 1 FROM dw.web                                       | Nearest: dw.events (Raw web events)
            SELECT 1 FROM dw.revenue                                   | Nearest: dw.orders (column net_amt: Revenue
            SELECT 1 FROM system.tabels                                | Nearest: system.tables
            SELECT 1 FROM dw.zzzzzz                                    | Tables of dw
            DESCRIBE dw.custmers                                       | Nearest: dw.customers
            SHOW CREATE TABLE dw.custmers                              | Nearest: dw.customers
            SELECT summ(ver) FROM dw.orders                            | Replace `summ` with `sum`
            SELECT sum(users) FROM dw.daily_traffic                    | function sum. Read the state with uniqMerge(…).
            SELECT load / 2 FROM dw.daily_traffic                      | Read the state with quantilesMerge(0.5, 0.95)(…).
            SELECT status, ver FROM dw.orders GROUP BY status          | Group by it
            SELECT ver FROM dw.orders WHERE ver > 1 2 3                | 2 3. Mend the SQL there
            SELECT ver FROM dw.orders WHERE                            | (end of query). Expected one of: expression
            """)
    void givesTheCauseAndTheMend(String sql, String mend) {
        assertThat(TOOLS.error(sql)).contains(mend).doesNotContain("scope").hasSizeLessThan(400);
    }

    @Test
    void aLongQueryIsNotRepeated() {
        assertThat(TOOLS.error("SELECT " + "ver + 1, ".repeat(500) + "revenue FROM dw.orders"))
                .contains("revenue", "net_amt", "UNKNOWN_IDENTIFIER")
                .hasSizeLessThan(200);
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"READONLY_1_SELECT_ONLY", "CONSTRAINED", "CONSTRAINED_BREAK"})
    void restrictedLoginsGetTheSameHelp(Login login) {
        try (ToolCaller tools = new ToolCaller(Warehouse.load().dsn(login))) {
            assertThat(tools.error("SELECT revenue FROM dw.orders")).contains("Nearest: net_amt");
            assertThat(tools.error("SELECT 1 FROM dw.order")).contains("Nearest: dw.orders");
        }
    }

    @Test
    @OwnLogins
    void aMissingGrantIsNamedAndHiddenTablesAreNot() {
        try (ToolCaller tools = new ToolCaller(Warehouse.load().dsn(Login.READONLY_1_SELECT_ONLY))) {
            assertThat(tools.error("SELECT * FROM ops.logs"))
                    .startsWith("The login lacks the grant SELECT")
                    .contains("ON ops.logs. Use")
                    .endsWith("(ACCESS_DENIED)");
            assertThat(tools.error("SELECT * FROM dw.crm_account")).doesNotContain("staging");
        }
    }

    @Test
    void aMemoryErrorSaysWhatToShrink() {
        try (ToolCaller tools = new ToolCaller(withOption(Warehouse.load().dsn(), "max_memory_usage", "20971520"))) {
            assertThat(tools.error("SELECT uniqExact(number) FROM numbers(100000000)"))
                    .startsWith("The query ran out of memory (limit 20.00 MiB). Group by fewer values")
                    .hasSizeLessThan(200);
        }
    }
}
