package io.clickhousex.advice.errors;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileErrorsTest {
    @TempDir
    static Path folder;

    private static ToolCaller tools;

    @BeforeAll
    static void open() throws IOException {
        Files.writeString(folder.resolve("o.csv"), "item,amt\npen,5\nink,7\npad,9\n");
        tools = new ToolCaller("chdb://?files=" + folder);
    }

    @AfterAll
    static void close() {
        tools.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT sum(amt) AS amt FROM 'o.csv' WHERE amt>6                           | 16
            SELECT max(amt) AS amt, min(amt) FROM file('o.csv')                       | 9,5
            SELECT count() AS amt FROM 'o.csv' WHERE amt > 6                          | 2
            WITH o AS (SELECT * FROM 'o.csv') SELECT count() AS amt FROM o WHERE amt > 6 | 2
            SELECT max(item + item) FROM 'o.csv'                                      | penpen
            SELECT max(x.amt) FROM 'o.csv' AS o                                       | 9
            SELECT count() FROM 'o.csv' WHERE amt LIKE '7%' AND item LIKE 'i%'        | 1
            """)
    void aFileGetsTheMendsOfATable(String sql, String rows) {
        assertThat(MendFollower.rows(tools, MendFollower.mended(sql, tools.error(sql))))
                .isEqualTo(rows);
    }

    @Test
    void anUnknownColumnGetsThoseOfEachFile() {
        assertThat(tools.error("SELECT zz FROM 'o.csv'")).contains("o.csv", "has item, amt");
        assertThat(tools.error("SELECT zz FROM 'o.csv' a, 'o.csv' b")).contains("a has item, amt. b has item, amt.");
    }
}
