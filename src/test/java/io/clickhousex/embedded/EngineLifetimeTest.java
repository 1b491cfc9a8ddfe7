package io.clickhousex.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.EngineRestarts;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Embedded
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineLifetimeTest {
    private static final Path LIBRARY = TestClickHouse.library();

    @TempDir
    Path folder;

    enum Ending {
        RETURNS,
        SIGTERM,
        SIGKILL
    }

    /** Starts an engine and never closes it. */
    static final class Parent {
        private Parent() {}

        public static void main(String[] args) throws IOException {
            EmbeddedEngine engine = EmbeddedEngine.start(Path.of(args[0]), EngineOptions.defaults());
            engine.execute("CREATE TABLE t ENGINE = MergeTree ORDER BY number AS SELECT number FROM numbers(9)");
            System.out.println(engine.pid());
            System.in.readAllBytes();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theEngineEndsWithItsParentAndLeavesNoFiles(Ending ending) throws IOException, InterruptedException {
        Path temporary = Files.createDirectory(folder.resolve("my temp"));
        List<String> flags = List.of("-Djava.io.tmpdir=" + temporary);
        try (ChildJvm parent = ChildJvm.start(Parent.class, flags, Map.of(), LIBRARY.toString())) {
            ProcessHandle engine =
                    ProcessHandle.of(Long.parseLong(parent.nextLine())).orElseThrow();
            assertThat(temporary).isNotEmptyDirectory();
            switch (ending) {
                case RETURNS -> parent.process().getOutputStream().close();
                case SIGTERM -> parent.process().toHandle().destroy();
                case SIGKILL -> parent.process().toHandle().destroyForcibly();
            }
            // An orphan that a container's init never reaps still counts as alive, but has no command.
            while (engine.info().command().isPresent() || temporary.toFile().list().length > 0) {
                Thread.sleep(20);
            }
        }
        // The JVM writes crash reports to its working folder, which is in there.
        assertThat(temporary).isEmptyDirectory();
        assertThat(LIBRARY).isRegularFile();
    }

    @ParameterizedTest
    @EnumSource
    void endsWithoutACrash(Ending ending) throws IOException, InterruptedException {
        EngineProcess engine = EngineProcess.start(LIBRARY, EngineOptions.defaults());
        switch (ending) {
            case RETURNS -> engine.process().getOutputStream().close();
            case SIGTERM -> engine.process().toHandle().destroy();
            case SIGKILL -> engine.process().toHandle().destroyForcibly();
        }
        assertThat(engine.process().waitFor()).isEqualTo(ending == Ending.SIGKILL ? 128 + 9 : 0);
        engine.stop();
        assertThat(engine.folder()).doesNotExist();
    }

    @Test
    void aLastingFolderSurvivesAKillAndServesOneEngineAtATime() {
        Path data = folder.resolve("R&D's <data>");
        EngineOptions options = EngineRestarts.withDataFolder(EngineOptions.defaults(), data);
        try (EmbeddedEngine first = EmbeddedEngine.start(LIBRARY, options)) {
            first.execute("CREATE TABLE t ENGINE = MergeTree ORDER BY number AS SELECT number FROM numbers(1000)");
            assertThatThrownBy(() -> EmbeddedEngine.start(LIBRARY, options))
                    .isInstanceOf(UserException.class)
                    .hasMessage("Another engine is using " + data + ". Stop it, or choose another folder.");
            first.execute("INSERT INTO t VALUES (500)");
            ProcessHandle.of(first.pid()).orElseThrow().destroyForcibly();
        }
        EmbeddedEngine second = EmbeddedEngine.start(LIBRARY, options);
        try (second) {
            assertThat(second.execute("SELECT sum(number) FROM t")).isEqualTo("500000\n");
        }
        assertThat(second.isAlive()).isFalse();
        assertThat(second.folder()).doesNotExist();
        assertThat(data).isNotEmptyDirectory();
        assertThatThrownBy(() -> second.execute("SELECT 1")).hasMessageContaining("has stopped");
    }

    @Test
    void aFileThatIsNoLibraryIsNamedAsTheCause() throws IOException {
        Path text = Files.writeString(folder.resolve("libchdb.so"), "not a library");
        assertThatThrownBy(() -> EmbeddedEngine.start(text, EngineOptions.defaults()))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("did not load", text.toString(), "CHDB_LIBRARY_PATH");
    }

    @Test
    void aTruncatedLibraryIsNamedAsTheCause() throws IOException {
        Path cut = folder.resolve("libchdb.so");
        try (var whole = Files.newInputStream(LIBRARY)) {
            Files.write(cut, whole.readNBytes(1 << 20));
        }
        assertThatThrownBy(() -> EmbeddedEngine.start(cut, EngineOptions.defaults()))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cut.toString());
    }
}
