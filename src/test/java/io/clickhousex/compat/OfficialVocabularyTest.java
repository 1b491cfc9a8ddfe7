package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.MessageVocabulary;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfficialVocabularyTest {
    private static final MessageVocabulary OFFICIAL = new OfficialVocabulary();

    @Test
    void aFaultNamesWhatItsUserHasSet() {
        UserException fault = catchThrowableOfType(
                        UserException.class, () -> Dsn.parse("http://db.test?ca_cert=ca.pem"))
                .after("Unusable.");
        assertThat(fault)
                .hasMessage("Unusable. The DSN's ca_cert needs https and verify=true. Use that, or remove ca_cert.");
        assertThat(fault.messageIn(OFFICIAL))
                .isEqualTo("Unusable. CLICKHOUSE_CA_CERT needs CLICKHOUSE_SECURE=true and CLICKHOUSE_VERIFY=true."
                        + " Use that, or remove CLICKHOUSE_CA_CERT.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ca_cert", "connect_timeout", "mend the DSN", "Use http://"})
    void theCallersTextIsNeverRewritten(String name) {
        UserException refusal = catchThrowableOfType(
                UserException.class, () -> Guard.internal("SELECT * FROM `" + name + "`()", Map.of()));
        assertThat(refusal.messageIn(OFFICIAL)).contains(name).isEqualTo(refusal.getMessage());
    }
}
