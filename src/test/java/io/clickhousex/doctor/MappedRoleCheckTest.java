package io.clickhousex.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.StaffTables;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Embedded
class MappedRoleCheckTest {
    @Test
    void saysWhichClusterTheRolesDoNotReachAndWhy() {
        JsonNode profile = examine("mapped", StaffTables.ROLE_MAP);
        assertThat(profile.path("warnings").toString())
                .contains("Roles do not reach every shard of staff.", "<secret>")
                .doesNotContain("trusted", "directly");
        assertThat(profile.path("least_privilege").toString())
                .contains("GRANT `eu`, `hr`, `us` TO", "DEFAULT ROLE NONE")
                .doesNotContain("GRANT SELECT");
    }

    @Test
    void warnsOfRightsThatEveryCallerWouldHave() {
        assertThat(examine("mapped_writer", "people=hr").path("warnings").toString())
                .contains("granted to the login directly", "GRANT SELECT ON d.users_local", "DEFAULT ROLE NONE")
                .doesNotContain("GRANT eu", "shard");
    }

    @Test
    void failsOnARoleThatTheLoginCannotTake() {
        assertThat(examine("mapped", "europe=eu, asia=apac").path("error").asText())
                .contains("apac");
    }

    private static JsonNode examine(String login, String roleMap) {
        Profile profile = Profile.of(
                "default",
                Map.of(
                        "dsn",
                        StaffTables.dsn(login),
                        "role_map",
                        roleMap,
                        "allow_write",
                        "" + login.endsWith("writer")));
        return Json.tree(JsonReport.of(DoctorReport.of(Config.of(List.of(profile)))))
                .at("/profiles/0");
    }
}
