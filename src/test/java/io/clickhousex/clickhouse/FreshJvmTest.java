package io.clickhousex.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.input.Environment;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreshJvmTest {
    /** Runs in a JVM of its own, with 64 MB. */
    public static void main(String[] arguments) {
        try (GatewayCaller caller = new GatewayCaller(SystemTrust.of(Environment.ofProcess()), System.getenv("DSN"))) {
            System.out.println("answer "
                    + caller.read("SELECT repeat('z', 80) FROM system.numbers", 500)
                            .rows());
            String hugeCell = "SELECT arrayStringConcat(arrayMap(n -> repeat('x', 1000000), range(100)))";
            System.out.println("answer " + caller.read(hugeCell, 500).rows());
        }
    }

    @Test
    void aPlainProfileStreamsInLittleMemoryAndSetsUpNoTls() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx64m",
                        "-Xlog:class+load",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName())
                .redirectErrorStream(true);
        builder.environment().put("DSN", TestClickHouse.shared().dsn());
        List<String> lines = builder.start().inputReader(UTF_8).lines().toList();
        assertThat(
                        lines.stream()
                                .filter(
                                        line -> line.matches(
                                                "answer .*|.* (sun\\.security\\.ssl|io\\.airlift|\\S*\\.tls\\.(Pem|ClientTls|SystemStore))[. ].*")))
                .containsExactly("answer 500", "answer 1");
    }
}
