package io.clickhousex.http;

import io.clickhousex.config.Config;
import io.clickhousex.config.EmbeddedDsn;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds embedded profiles through which one caller could read another's snapshots and exports as plain files. */
final class ExposedFolders {
    private ExposedFolders() {}

    static List<String> warnings(Config config) {
        List<Path> kept = Stream.concat(
                        Stream.of(config.snapshotDir()),
                        config.profiles().stream()
                                .map(profile ->
                                        profile.get(ProfileSettings.EXPORT_DIR).orElseGet(config::usualExportDir)))
                .map(folder -> folder.toAbsolutePath().normalize())
                .toList();
        return config.profiles().stream()
                .filter(profile -> files(profile).stream()
                        .anyMatch(files -> kept.stream().anyMatch(folder -> folder.startsWith(files))))
                .map(
                        profile -> "Warning: profile '" + profile.name()
                                + "' lets every caller read all callers' snapshots or exports. Keep those folders out of its files.")
                .toList();
    }

    private static Optional<Path> files(Profile profile) {
        try {
            return profile.isEmbedded() ? profile.dsn().embedded().flatMap(EmbeddedDsn::files) : Optional.empty();
        } catch (Failure unusable) {
            return Optional.empty();
        }
    }
}
