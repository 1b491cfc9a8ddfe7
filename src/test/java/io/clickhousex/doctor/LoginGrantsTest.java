package io.clickhousex.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginGrantsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GRANT SELECT ON dw.* TO u                                       | true  | true
            GRANT SHOW TABLES, SELECT(a, `b), INSERT ON`) ON dw.t TO u      | true  | true
            GRANT SELECT ON *.* TO u;REVOKE SELECT ON ops.* FROM u          | true  | true
            GRANT SELECT, INSERT ON dw.* TO u                               | false | true
            GRANT SELECT ON dw.* TO u;GRANT READ ON S3 TO u                 | false | false
            GRANT ALL ON *.* TO u                                           | false | false
            GRANT CREATE USER ON * TO u                                     | false | false
            GRANT `SELECT ON x` TO u                                        | false | false
            """)
    void unknownPrivilegesAreNeverTakenAsHarmless(String lines, boolean barWrites, boolean barSources) {
        assertThat(LoginGrants.of(List.of(lines.split(";", -1)))).isEqualTo(new LoginGrants(barWrites, barSources));
    }
}
