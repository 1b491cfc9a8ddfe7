package io.clickhousex.http;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps one caller from reading another's snapshots and exports as plain files, through an embedded profile. */
public final class ExposedFolders {
    /** They lead to the files that this process has open, and mean something else in the engine's. */
    private static final List<Path> PROCESS_FOLDERS = List.of(Path.of("/proc"), Path.of("/dev"));

    private ExposedFolders() {}

    /** The configuration to serve remote callers with. */
    public static Config close(Config config) {
        return config.withProfiles(profile -> (writesLocally(profile) && tellsCallersApart(config)
                        ? Optional.of(Path.of("/"))
                        : files(profile))
                .map(files -> profile.closing(exposed(config, files)))
                .orElse(profile));
    }

    /** No path rule holds for a write. */
    static List<String> warnings(Config config) {
        return config.profiles().stream()
                .filter(ExposedFolders::writesLocally)
                .map(profile -> "Warning: whoever may write to profile '" + profile.name()
                        + "' can read any file, all callers' snapshots and exports included"
                        + (tellsCallersApart(config) ? ", so it is not served" : "") + ". Turn its allow_write off.")
                .toList();
    }

    private static boolean writesLocally(Profile profile) {
        return profile.isEmbedded() && profile.allowsWrites();
    }

    /** Otherwise all requests are one caller's, to whom every snapshot and export belongs. */
    private static boolean tellsCallersApart(Config config) {
        return config.signsIn()
                || config.takesIssuedTokens()
                || config.profiles().stream().anyMatch(Profile::logsInAsCaller);
    }

    private static List<Path> exposed(Config config, Path files) {
        Stream<Path> exports = config.profiles().stream().map(config::exportDir);
        Stream<Path> kept =
                Stream.concat(Stream.of(config.snapshotDir()), exports).map(ExposedFolders::real);
        Path root = real(files);
        return Stream.concat(kept, PROCESS_FOLDERS.stream())
                .filter(folder -> folder.startsWith(root) || root.startsWith(folder))
                .distinct()
                .toList();
    }

    /** With links resolved as far as the folder exists yet. */
    private static Path real(Path folder) {
        Path whole = folder.toAbsolutePath();
        try {
            return whole.toRealPath();
        } catch (IOException missing) {
            Path parent = whole.getParent();
            return parent == null
                    ? whole
                    : real(parent).resolve(whole.getFileName()).normalize();
        }
    }

    private static Optional<Path> files(Profile profile) {
        try {
            return profile.isEmbedded() ? profile.dsn().embedded().flatMap(EmbeddedDsn::files) : Optional.empty();
        } catch (UserException unusable) {
            return Optional.empty();
        }
    }
}
