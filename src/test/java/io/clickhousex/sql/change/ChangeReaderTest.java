package io.clickhousex.sql.change;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChangeReaderTest {
    /** Servers such as 24.8 put no brackets around the commands. */
    @Test
    void theCommandsOfAnAlterAreTheSameWithAndWithoutBrackets() {
        assertThat(
                        ChangeReader.read(
                                "ALTER TABLE d.t ON CLUSTER c UPDATE a = 1, b = 2 WHERE x, DROP COLUMN y, MODIFY TTL d + 1, e + 2 WHERE z SETTINGS mutations_sync = 1"))
                .extracting(Change::verb)
                .containsExactly("UPDATE", "DROP COLUMN", "MODIFY TTL");
        assertThat(ChangeReader.read("ALTER TABLE t UPDATE a = 1, b = 2 WHERE x, DROP COLUMN y"))
                .isEqualTo(ChangeReader.read("ALTER TABLE t (UPDATE a = 1, b = 2 WHERE x), (DROP COLUMN y)"));
    }
}
