package io.clickhousex.results.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each {@link SnapshotFolder} stands for a process: they share nothing but the disk. The files are sparse. */
class CrowdedSnapshotFolderTest {
    private static final long MEBIBYTE = 1 << 20;

    @TempDir
    private Path folder;

    private int files;
    private int sweeps;

    @BeforeEach
    void crowd() throws IOException {
        for (int i = 0; i < 150; i++) {
            snapshot(10, Duration.ofDays(1));
        }
    }

    @Test
    void newSnapshotsAndNewProcessesDoNotListTheFolderAgain() throws IOException {
        for (int i = 0; i < 50; i++) {
            process().prune(snapshot(10, Duration.ZERO));
        }

        assertThat(sweeps).isEqualTo(1);
    }

    @Test
    void theCapHoldsAcrossProcessesWithFewSweeps() throws IOException {
        List<SnapshotFolder> processes = List.of(process(), process(), process());
        List<Path> added = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            added.add(snapshot(10 * MEBIBYTE, Duration.ofSeconds(200 - i)));
            processes.get(i % 3).prune(added.get(i));
            assertThat(snapshotBytes()).isLessThanOrEqualTo(1024 * MEBIBYTE);
        }

        assertThat(added.subList(0, 98)).allMatch(Files::notExists);
        assertThat(added.subList(108, 200)).allMatch(Files::exists);
        assertThat(sweeps).isBetween(2, 12);
    }

    @Test
    void expiredFilesGoWithTheFirstSnapshotAnHourAfterTheLastSweep() throws IOException {
        process().prune(snapshot(10, Duration.ZERO));
        Path expired = snapshot(10, Duration.ofDays(8));
        Path own = Files.writeString(folder.resolve("mine.csv"), "a");
        Files.setLastModifiedTime(own, FileTime.fromMillis(0));
        try (RandomAccessFile tally =
                new RandomAccessFile(folder.resolve(".tally").toFile(), "rw")) {
            tally.writeLong(Instant.now().minus(Duration.ofMinutes(61)).toEpochMilli());
        }

        process().prune(snapshot(10, Duration.ZERO));

        assertThat(expired).doesNotExist();
        assertThat(own).exists();
    }

    @Test
    void aSweepThatItsProcessNeverRanIsLeftToTheNext() throws IOException {
        Path expired = snapshot(10, Duration.ofDays(8));
        new SnapshotFolder(folder, sweep -> {}).prune(snapshot(10, Duration.ZERO));
        assertThat(expired).exists();

        new SnapshotFolder(folder).prune(snapshot(10, Duration.ZERO));

        Eventually.holds(
                "the sweep has ended",
                () -> Files.notExists(expired)
                        && folder.resolve(".tally").toFile().length() > 100);
        assertThat(expired).doesNotExist();
    }

    @Test
    void snapshotsAddedDuringASweepStillCount() throws IOException {
        SnapshotTally tally = new SnapshotTally(folder.resolve(".tally"));
        tally.add(500 * MEBIBYTE);
        long atStart = tally.bytes();
        tally.add(7 * MEBIBYTE);

        tally.correct(atStart, 100 * MEBIBYTE);

        assertThat(tally.bytes()).isEqualTo(107 * MEBIBYTE);
    }

    @Test
    void aDamagedOrUnwritableTallyCausesASweep() throws IOException {
        Path tally = Files.writeString(folder.resolve(".tally"), "not a tally");
        Path expired = snapshot(10, Duration.ofDays(8));
        process().prune(snapshot(10, Duration.ZERO));
        assertThat(expired).doesNotExist();

        Files.delete(tally);
        Files.createDirectory(tally);
        expired = snapshot(10, Duration.ofDays(8));
        process().prune(snapshot(10, Duration.ZERO));
        assertThat(expired).doesNotExist();
    }

    private SnapshotFolder process() {
        return new SnapshotFolder(folder, sweep -> {
            sweeps++;
            sweep.run();
        });
    }

    private long snapshotBytes() throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(file -> file.toString().endsWith(".csv"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private Path snapshot(long bytes, Duration age) throws IOException {
        Path path = folder.resolve("%032x.csv".formatted(files++));
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(bytes);
        }
        return Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(age)));
    }
}
