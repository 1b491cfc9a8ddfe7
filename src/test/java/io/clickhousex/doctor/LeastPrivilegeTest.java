package io.clickhousex.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Profile;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The embedded engine cannot create users, so its parser is the judge: it prints each statement as it understood it. */
@NewerServer
class LeastPrivilegeTest {
    @Test
    void aReaderGetsSelectOnItsDatabase() {
        assertThat(understood(Profile.of("7", Map.of()), "a`.* TO b; \\"))
                .containsExactly(
                        "CREATE USER mcp_7 IDENTIFIED WITH sha256_password BY {password:String} DEFAULT DATABASE"
                                + " `a\\`.* TO b; \\\\` SETTINGS readonly = 1, max_execution_time = 120,"
                                + " cancel_http_readonly_queries_on_client_close = 1",
                        "GRANT SELECT ON `a\\`.* TO b; \\\\`.* TO mcp_7");
    }

    @Test
    void aWriterMayAlsoInsertWithinItsLongestTimeout() {
        Profile writer = Profile.of("etl", Map.of("allow_write", "true", "write_command_timeout_seconds", "400"));
        List<String> statements = understood(writer, "表");
        assertThat(statements.get(0)).contains("SETTINGS max_execution_time = 400 MIN 1 MAX 400,");
        assertThat(statements.get(1)).isEqualTo("GRANT SELECT, INSERT ON `表`.* TO mcp_etl");
    }

    private static List<String> understood(Profile profile, String database) {
        return LeastPrivilege.statements(profile, database).stream()
                .map(statement -> HexFormat.of().formatHex(statement.getBytes(StandardCharsets.UTF_8)))
                .map(hex -> TestClickHouse.shared()
                        .query("SELECT formatQuerySingleLine(unhex('" + hex + "')) FORMAT RawBLOB"))
                .toList();
    }
}
