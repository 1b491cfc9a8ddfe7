package io.clickhousex.setup;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PackedInstallation;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.core.UserException;
import io.clickhousex.setup.startup.JvmFlags;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.file.StandardDeleteOption;

/**
 * The launcher of a packed installation.
 *
 * @param lasting the one that a host is to start: the running one, or a copy if that is in a package runner's cache
 */
record InstalledLauncher(PackedInstallation running, PackedInstallation lasting) implements ServerProgram {
    /** The folders in which npx, pnpm, Yarn and Bun keep what they run once. They are cleared without notice. */
    private static final Pattern RUNNERS_CACHE =
            Pattern.compile("[/\\\\](_npx|dlx|xfs-\\w+|bunx-[^/\\\\]+)[/\\\\].*node_modules");

    private static final Pattern SPECIAL_TO_CMD = Pattern.compile("[&|<>^%\"]");

    static InstalledLauncher of(PackedInstallation running, Environment environment) {
        Path copy = environment
                .home()
                .toAbsolutePath()
                .resolve(".local/share")
                .resolve(ProductInfo.NAME)
                .resolve(ProductInfo.VERSION);
        boolean fleeting = RUNNERS_CACHE.matcher(running.folder().toString()).find();
        return new InstalledLauncher(running, fleeting ? new PackedInstallation(copy) : running);
    }

    @Override
    public List<String> command(List<String> flags, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(lasting.launcher().toString()));
        for (String flag : flags) {
            if (flag.equals(JvmFlags.SCHEMA_TOOLS)) {
                command.add(flag);
            } else if (!JvmFlags.forLaunchers().contains(flag)) {
                throw new UserException("Its entry gives Java " + flag.split("=", 2)[0]
                        + ", which the launcher cannot take. Move that to the entry's variable _JAVA_OPTIONS");
            }
        }
        command.addAll(arguments);
        if (command.get(0).endsWith(".cmd")) {
            if (SPECIAL_TO_CMD.matcher(String.join("", command)).find()) {
                throw new UserException("cmd would misread a path with one of & ^ % in it. Use another folder");
            }
            // Most hosts start no batch file. Without "call", cmd would drop the quotes around a path with spaces.
            command.addAll(0, List.of("cmd", "/d", "/c", "call"));
        }
        return command;
    }

    /** Makes the lasting copy, if one is needed. It appears whole or not at all. */
    void keep(PrintStream advice) {
        Path copy = lasting.folder();
        if (lasting.equals(running) || Files.exists(lasting.launcher())) {
            return;
        }
        try {
            Path work = Files.createTempDirectory(
                    Files.createDirectories(copy.resolve("..").normalize()), "copying-");
            try {
                PathUtils.copyDirectory(running.folder(), work.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
                Files.move(work.resolve("copy"), copy, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                PathUtils.deleteDirectory(work, StandardDeleteOption.OVERRIDE_READ_ONLY);
            }
        } catch (IOException e) {
            throw new UserException(
                    "The server could not be copied to " + copy + " (" + e + "). Install it with npm install -g");
        }
        advice.println("Copied the server to " + copy + ", so that the host needs neither Node.js nor its cache.");
    }
}
