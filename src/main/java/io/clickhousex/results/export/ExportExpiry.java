package io.clickhousex.results.export;

import static io.clickhousex.config.setting.ProfileSettings.EXPORT_KEEP_DAYS;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Removes a profile's exports after {@code export_keep_days}. The folder may hold the user's own files, so only one
 * with a receipt goes. Each receipt is a file of its own, which lets processes share the folder without a lock.
 */
public record ExportExpiry(ExportFolder folder, String profile, long keepDays) {
    private static final String RECEIPTS = ".export-receipts";
    private static final String SUFFIX = ".receipt";

    /** Empty for a profile that keeps its exports. */
    static Optional<ExportExpiry> of(Profile profile, Path folder) {
        return profile.get(EXPORT_KEEP_DAYS)
                .map(days -> new ExportExpiry(new ExportFolder(folder), profile.name(), days));
    }

    /** Sweeps now and every hour, in the background. */
    public static void start(Config config) {
        for (Profile profile : config.profiles()) {
            of(profile, config.exportDir(profile).toAbsolutePath()).ifPresent(expiry -> {
                var unused = DaemonThreads.timer("export-expiry")
                        .scheduleWithFixedDelay(() -> expiry.sweep(Instant.now()), 0, 1, TimeUnit.HOURS);
            });
        }
    }

    ExportReceipt receipt(String name, Path written) throws IOException {
        return ExportReceipt.of(name, profile, keepDays, written);
    }

    /** A receipt that cannot be saved fails no export, which is then kept. */
    void save(ExportReceipt receipt) {
        try {
            Path receipts = Files.createDirectories(folder.root().resolve(RECEIPTS));
            Files.writeString(Files.createTempFile(receipts, "", SUFFIX), Json.write(receipt));
        } catch (IOException e) {
            warn(e);
        }
    }

    void sweep(Instant now) {
        try (DirectoryStream<Path> receipts =
                Files.newDirectoryStream(folder.root().resolve(RECEIPTS), "*" + SUFFIX)) {
            for (Path receipt : receipts) {
                try {
                    if (settle(receipt, now)) {
                        Files.delete(receipt);
                    }
                } catch (NoSuchFileException settledByAnother) {
                    // Another process sweeps this folder too.
                } catch (IOException | RuntimeException e) {
                    warn(e);
                }
            }
        } catch (NoSuchFileException nothingExportedYet) {
            // The folder is made with the first receipt.
        } catch (IOException | DirectoryIteratorException e) {
            warn(e);
        }
    }

    /** Returns whether the receipt has served its purpose. */
    private boolean settle(Path saved, Instant now) throws IOException {
        ExportReceipt receipt;
        try {
            receipt = Json.MAPPER.readValue(Files.readAllBytes(saved), ExportReceipt.class);
        } catch (JsonProcessingException halfWritten) {
            return isOlder(saved, keepDays, now);
        }
        if (!profile.equals(receipt.profile())) {
            return false;
        }
        // Another server may share the folder and the profile's name, and have promised more days.
        long days = Math.max(keepDays, receipt.keepDays());
        try {
            ExportFolder.requirePlain(receipt.file());
            Path file = folder.root().resolve(Environment.literalPath(receipt.file()));
            if (!isOlder(file, days, now)) {
                return false;
            }
            folder.requireInside(file);
            if (receipt.matches(file)) {
                Files.delete(file);
            }
            return true;
        } catch (NoSuchFileException | UserException goneOrOutside) {
            return true;
        }
    }

    private static boolean isOlder(Path file, long days, Instant now) throws IOException {
        return Files.getLastModifiedTime(file, NOFOLLOW_LINKS).toInstant().isBefore(now.minus(Duration.ofDays(days)));
    }

    private void warn(Exception fault) {
        LoggerFactory.getLogger(ExportExpiry.class)
                .warn(
                        "export_keep_days of profile '{}' could not be applied to a file: {}",
                        profile,
                        Json.write(fault.toString()));
    }
}
