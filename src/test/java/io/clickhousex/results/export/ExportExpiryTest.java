package io.clickhousex.results.export;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Profile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each sweep is made anew, as after a restart. */
class ExportExpiryTest {
    @TempDir
    private Path folder;

    @Test
    void expiredExportsAreDeletedAndTheUsersFilesStay() throws IOException {
        Path own = Files.setLastModifiedTime(Files.writeString(folder.resolve("own.csv"), "a"), FileTime.fromMillis(0));
        Path first = export("a.xlsx", "3");
        Path second = export("reports/é b.parquet", "3");

        sweep("default", "3", 2);
        assertThat(first).exists();
        assertThat(second).exists();

        sweep("default", "3", 4);
        assertThat(first).doesNotExist();
        assertThat(second).doesNotExist();
        assertThat(own).exists();
        assertThat(folder.resolve(".export-receipts")).isEmptyDirectory();
    }

    @Test
    void withoutTheSettingNothingElseIsWrittenAndTheExportStaysForGood() {
        Path kept = export("a.csv", "");

        sweep("default", "1", 999);

        assertThat(folder.toFile().list()).containsExactly(kept.getFileName().toString());
    }

    @Test
    void anExportThatTheUserChangedOrReplacedStays() throws IOException {
        Path edited = export("edited.csv", "1");
        FileTime time = Files.getLastModifiedTime(edited);
        Files.setLastModifiedTime(
                Files.writeString(edited, Files.readString(edited).replace('1', '2')), time);
        Path copied = export("copied.csv", "1");
        Files.move(Files.copy(copied, folder.resolve("copy"), COPY_ATTRIBUTES), copied, REPLACE_EXISTING);
        Path saved = export("saved.csv", "1");
        Files.setLastModifiedTime(saved, FileTime.from(Instant.now().plusSeconds(60)));
        Path linked = export("linked.csv", "1");
        Path renamed = Files.move(linked, folder.resolve("renamed.csv"));
        Files.createSymbolicLink(linked, renamed);

        sweep("default", "1", 9);

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder(
                        ".export-receipts", "edited.csv", "copied.csv", "saved.csv", "linked.csv", "renamed.csv");
        assertThat(folder.resolve(".export-receipts")).isEmptyDirectory();
    }

    @Test
    void aSubfolderThatWasMovedOutAndLinkedIsLeftAlone(@TempDir Path elsewhere) throws IOException {
        Path file = export("sub/a.csv", "1");
        Files.createSymbolicLink(file.getParent(), Files.move(file.getParent(), elsewhere.resolve("sub")));

        sweep("default", "1", 9);

        assertThat(file).exists();
    }

    @Test
    void theLongerOfTheOldAndNewExpiryAppliesWithinOneProfile() {
        Path file = export("a.csv", "10");

        sweep("default", "1", 9);
        sweep("default", "30", 29);
        sweep("other", "1", 99);
        assertThat(file).exists();

        sweep("default", "1", 11);
        assertThat(file).doesNotExist();
    }

    @Test
    void aDamagedReceiptStopsNoSweep() throws IOException {
        Path file = export("a.csv", "1");
        Files.writeString(folder.resolve(".export-receipts/1.receipt"), "{\"file\": \"a.c");
        Files.writeString(folder.resolve(".export-receipts/2.receipt"), "");

        sweep("default", "1", 2);

        assertThat(file).doesNotExist();
        assertThat(folder.resolve(".export-receipts")).isEmptyDirectory();
    }

    @Test
    void theFirstExportClearsWhatADeadWriterLeftAndTheNextDoesNotListTheFolder() throws IOException {
        Path part = folder.resolve(".export-1.part");
        Files.setLastModifiedTime(Files.createFile(part), FileTime.fromMillis(0));
        export("a.csv", "");
        assertThat(part).doesNotExist();

        Files.setLastModifiedTime(Files.createFile(part), FileTime.fromMillis(0));
        export("b.csv", "");
        assertThat(part).exists();
    }

    private Path export(String name, String days) {
        try (ToolCaller caller =
                new ToolCaller(Login.ADMIN, Map.of("export_dir", folder.toString(), "export_keep_days", days))) {
            return Environment.literalPath(caller.call("export_query", Map.of("sql", "SELECT 1 AS n", "file", name))
                    .field("path"));
        }
    }

    private void sweep(String profile, String days, int daysLater) {
        ExportExpiry.of(Profile.of(profile, Map.of("export_keep_days", days)), folder)
                .orElseThrow()
                .sweep(Instant.now().plus(Duration.ofDays(daysLater)));
    }
}
