package io.clickhousex.results.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.results.ResultQueries;
import io.clickhousex.results.ResultQueries.Answer;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotStoreTest {
    private static final long MEBIBYTE = 1 << 20;

    @AutoClose
    private static final ResultQueries QUERIES =
            new ResultQueries(TestClickHouse.shared().dsn());

    @TempDir
    private Path home;

    private Path folder;
    private SnapshotStore snapshots;

    @BeforeEach
    void locate() {
        folder = home.resolve("cache/snapshots");
        snapshots = new SnapshotStore(folder);
    }

    @Test
    void aSnapshotAppearsOnlyWhenCompleteAndOnlyToItsOwner() throws IOException {
        Snapshot snapshot;
        try (PendingSnapshot pending = snapshots.create()) {
            QUERIES.read("SELECT repeat('é', 100000) AS v", 1, pending);
            assertThat(folder).isDirectoryNotContaining("glob:**.csv");
            snapshot = pending.finish().body();
        }

        assertThat(snapshot.id()).matches("[0-9a-f]{32}");
        assertThat(files()).containsExactly(snapshot.id() + ".csv");
        assertThat(new SnapshotStore(folder)
                        .read(snapshot.id(), CallContext.detached().memory()))
                .isEqualTo("v\r\n" + "é".repeat(100_000) + "\r\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(snapshot.path())))
                .isEqualTo("rw-------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
    }

    @Test
    void anErrorAfterRowsLeavesNothing() {
        try (ResultQueries queries = new ResultQueries(
                TestClickHouse.withOption(TestClickHouse.shared().dsn(), "max_block_size", "100"))) {
            assertThatThrownBy(() -> queries.snapshot(
                            snapshots, "SELECT repeat('x', 1000), throwIf(number = 9000) FROM numbers(9500)"))
                    .isInstanceOf(UserException.class)
                    .hasMessageContaining("throwIf");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSnapshotOlderThanSevenDaysCannotBeRead() throws IOException {
        Snapshot snapshot = QUERIES.snapshot(snapshots, "SELECT 1 AS a").body();
        age(snapshot.path(), Duration.ofDays(7).minusHours(1));
        assertThat(snapshots.read(snapshot.id(), CallContext.detached().memory()))
                .isEqualTo("a\r\n1\r\n");

        age(snapshot.path(), Duration.ofDays(7).plusMinutes(1));
        assertThatThrownBy(() ->
                        snapshots.read(snapshot.id(), CallContext.detached().memory()))
                .isInstanceOf(UnknownSnapshot.class);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSnapshotWithAnEightDigitIdCanBeRead() throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve("0a1b2c3d.csv"), "a\r\n1\r\n");

        assertThat(snapshots.read("0a1b2c3d", CallContext.detached().memory())).isEqualTo("a\r\n1\r\n");
    }

    @Test
    void anIdIsNeverAPath() throws IOException {
        Files.createDirectories(folder);
        Path outside = Files.writeString(folder.resolveSibling("0a1b2c3d.csv"), "private");
        Files.writeString(folder.resolve("notes.csv"), "private");
        Files.createSymbolicLink(folder.resolve("11111111.csv"), outside);
        Files.createDirectory(folder.resolve("22222222.csv"));

        for (String id : List.of(
                "../0a1b2c3d",
                "..%2F0a1b2c3d",
                folder.resolveSibling("0a1b2c3d").toString(),
                "notes",
                "",
                "a\0",
                "11111111",
                "22222222",
                "33333333")) {
            assertThatThrownBy(() -> snapshots.read(id, CallContext.detached().memory()), "%s", id)
                    .isInstanceOf(UnknownSnapshot.class);
        }
    }

    @Test
    void aSnapshotStopsAtTheLastWholeRowWithin64Mebibytes() throws IOException {
        Answer<Snapshot> answer = QUERIES.snapshot(snapshots, "SELECT repeat('x', 999998) AS v FROM numbers(80)");

        assertThat(answer.truncated()).isTrue();
        assertThat(answer.rows()).isEqualTo(67);
        assertThat(answer.body().path()).hasSize("v\r\n".length() + 67_000_000L);
        assertThat(answer.notes()).singleElement().asString().contains("64 MiB");
    }

    @Test
    void theOldestSnapshotsAreDeletedWhenTheFolderPassesOneGibibyte() throws IOException {
        sparse("aaaaaaaa.csv", 400 * MEBIBYTE, Duration.ofDays(1));
        sparse("bbbbbbbb.csv", 400 * MEBIBYTE, Duration.ofDays(3));
        sparse("cccccccc.csv", 400 * MEBIBYTE, Duration.ofDays(2));

        String id = QUERIES.snapshot(snapshots, "SELECT 1").body().id();

        assertThat(files()).containsExactlyInAnyOrder("aaaaaaaa.csv", "cccccccc.csv", id + ".csv");
    }

    @Test
    void pruningDeletesExpiredAndAbandonedFilesButNotThoseInUse() throws IOException {
        sparse("aaaaaaaa.csv", 1, Duration.ofDays(8));
        sparse("bbbbbbbb.tmp", 1, Duration.ofHours(2));
        sparse("cccccccc.tmp", 1, Duration.ofMinutes(4));
        sparse("mine.csv", 2048 * MEBIBYTE, Duration.ofDays(30));

        String id = QUERIES.snapshot(snapshots, "SELECT 1").body().id();

        assertThat(files()).containsExactlyInAnyOrder("cccccccc.tmp", "mine.csv", id + ".csv");
    }

    @Test
    void aFolderThatCannotBeMadeIsNamed() throws IOException {
        Files.createDirectories(home.resolve("cache"));
        Files.createFile(folder);

        assertThatThrownBy(snapshots::create)
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll(folder.toString(), "A file is in the way");
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private void sparse(String name, long bytes, Duration age) throws IOException {
        Path path = Files.createDirectories(folder).resolve(name);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(bytes);
        }
        age(path, age);
    }

    private static void age(Path file, Duration age) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
    }
}
