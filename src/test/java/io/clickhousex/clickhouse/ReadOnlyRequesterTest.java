package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Requester;
import io.clickhousex.sql.Guard;
import io.clickhousex.testing.TestClickHouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReadOnlyRequesterTest {
    @Test
    void theGatewayRefusesAWriteFromAReadOnlyCaller() {
        Profile profile =
                Profile.of("default", Map.of("dsn", TestClickHouse.shared().dsn(), "allow_write", "true"));
        Requester reader = new Requester(true, Optional.empty(), false, Map.of());
        CallContext call = CallContext.of(reader);
        try (Gateways gateways = new Gateways(Config.of(List.of(profile)));
                GatewayCall gatewayCall =
                        gateways.of(Optional.empty()).begin(call, ProfileSettings.WRITE_TIMEOUT, Optional.empty())) {
            assertThatThrownBy(() -> gatewayCall.write(Guard.write("DROP TABLE IF EXISTS never_made", Map.of())))
                    .hasMessageContaining("may not write");
        }
    }
}
