package io.clickhousex.config.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import io.clickhousex.config.dsn.Dsn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ProcessEnvironmentTest {
    @TempDir
    Path home;

    @Test
    void homeComesFromTheVariableAndOnlyThenFromJava() {
        Environment environment = ConfigLoader.environment(home, Map.of());

        assertThat(environment.cacheDir()).isEqualTo(home.resolve(".cache/mcp-clickhousex"));
        assertThat(environment.path("~/a")).isEqualTo(home.resolve("a"));
        assertThat(environment.path("~a")).isEqualTo(Path.of("~a"));
        assertThat(new Environment(Map.of("HOME", " ")).home()).isEqualTo(Path.of(System.getProperty("user.home")));
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Only Linux keeps the variables' bytes")
    void nonAsciiVariablesAndPathsSurviveWithoutALocale() throws IOException, InterruptedException {
        // The shell writes the bytes, because this JVM may have no locale either.
        String script = """
                e=$(printf '\\303\\251')
                mkdir "$e" && printf secret > "$e/$e"
                export LC_ALL=C HOME="$PWD/$e" MCP_CLICKHOUSE_DSN="http://$e@db.test" MCP_CLICKHOUSE_PASSWORD_FILE="~/$e"
                "$@"
                rm -r "$e"
                """;
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        StringBuilder classPath = new StringBuilder();
        for (String entry : System.getProperty("java.class.path").split(":", -1)) {
            classPath.append(Path.of(entry).toAbsolutePath()).append(':');
        }
        Process child = new ProcessBuilder(
                        "sh", "-c", script, "sh", java, "-cp", classPath.toString(), PrintLogin.class.getName())
                .directory(home.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).isEqualTo("é:secret");
        assertThat(child.waitFor()).isZero();
    }

    static final class PrintLogin {
        public static void main(String[] args) {
            Dsn dsn = Config.load(Environment.ofProcess(), Optional.empty())
                    .profile(null)
                    .dsn();
            System.out.writeBytes((dsn.user() + ":" + dsn.password()).getBytes(UTF_8));
            System.out.flush();
        }

        private PrintLogin() {}
    }
}
