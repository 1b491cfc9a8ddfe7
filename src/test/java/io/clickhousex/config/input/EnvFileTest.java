package io.clickhousex.config.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MCP_A=plain text          | plain text
            export  MCP_A = b         | b
            MCP_A=                    | ~~
            MCP_A=""                  | ~~
            MCP_A=p#ss=$x             | p#ss=$x
            MCP_A=#1                  | #1
            MCP_A=it's # a comment    | it's
            MCP_A=" b # c " # comment | ~ b # c ~
            MCP_A=' b # c ' # comment | ~ b # c ~
            MCP_A='${B} "c"'          | ${B} "c"
            MCP_A="b" # not "c"       | b
            MCP_A="a\\"b" # gives a"b | a"b
            MCP_A='b' # it's b        | b
            MCP_A='b'#not 'c'         | b
            MCP_A=b # not "c"         | b
            MCP_A="'b'"               | 'b'
            MCP_A="a\\"b\\\\c"        | a"b\\c
            MCP_A=C:\\certs\\ca.pem   | C:\\certs\\ca.pem
            """)
    void readsAValueAsMeant(String line, String value) throws IOException {
        assertThat(read(line, UTF_8)).isEqualTo(Map.of("MCP_A", value));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsEditorsSaveIt(String charset) throws IOException {
        String text = "\uFEFFA=é\r\n\r\n  # B=no\r\nKEY=\"one\r\ntwo\"\r\nOTHER=${HOME}\r\nC=1\r\nC=2";

        assertThat(read(text, Charset.forName(charset)))
                .isEqualTo(Map.of("A", "é", "KEY", "one\ntwo", "OTHER", "${HOME}", "C", "2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            secret                | Line 2 is not NAME=value
            MCP_A: secret         | Line 2 is not NAME=value
            MCP_A="secret         | line 2 is not closed
            MCP_A='secret         | line 2 is not closed
            MCP_A="sec"ret"       | Line 2 is not NAME=value
            MCP_A=${secret}       | Line 2 has ${
            MCP_A=secrét          | not UTF-8
            """)
    void aFaultNamesItsLineAndNotItsText(String line, String message) {
        assertThatThrownBy(() -> read("A=1\n" + line + "\nB=2", ISO_8859_1))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secr");
    }

    @Test
    void theProcessWinsEvenWithAnEmptyValue() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "A=file\nB=file\nC=file");

        assertThat(EnvFile.beneath(new Environment(Map.of("A", "own", "B", "")), file)
                        .variables())
                .isEqualTo(Map.of("A", "own", "B", "", "C", "file"));
    }

    private Map<String, String> read(String text, Charset charset) throws IOException {
        return EnvFile.beneath(new Environment(Map.of()), Files.writeString(folder.resolve(".env"), text, charset))
                .variables();
    }
}
