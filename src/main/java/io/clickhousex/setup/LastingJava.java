package io.clickhousex.setup;

import io.clickhousex.config.input.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDK's own folder is often named for its version. This finds a way to start it that outlives an upgrade. */
record LastingJava(Path javaHome, Environment environment) {
    private static final boolean WINDOWS = File.separatorChar == '\\';
    private static final String NAME = WINDOWS ? "java.exe" : "java";
    private static final Pattern REPORTED_HOME = Pattern.compile("(?m)^\\s*java\\.home = (.+)$");
    private static final int PATIENCE_SECONDS = 20;

    static Path launcherIn(Path javaHome) {
        return javaHome.resolve("bin").resolve(NAME);
    }

    /** A link, a wrapper or a shim that leads to this very Java, or else its own launcher. */
    Path find() throws IOException {
        Path own = launcherIn(javaHome);
        for (File candidate : candidates()) {
            if (candidate.isAbsolute()
                    && candidate.isFile()
                    && !candidate.toPath().normalize().equals(own.toRealPath())
                    && (Files.isSameFile(candidate.toPath(), own) || startsThisJava(candidate))) {
                return candidate.toPath();
            }
        }
        return own;
    }

    private List<File> candidates() {
        List<String> folders = new ArrayList<>();
        // Windows spells it Path, and allows quotes around an entry.
        environment.variables().entrySet().stream()
                .filter(variable -> variable.getKey().equalsIgnoreCase("PATH"))
                .sorted(Map.Entry.comparingByKey())
                .forEach(path ->
                        folders.addAll(List.of(path.getValue().replace("\"", "").split(File.pathSeparator, -1))));
        environment.get("JAVA_HOME").ifPresent(home -> folders.add(home + "/bin"));
        // Homebrew's link, and the shims of mise and asdf, need not be on the PATH.
        folders.add(javaHome.toString().replaceFirst("/Cellar/([^/]+)/[^/]+", "/opt/$1") + "/bin");
        folders.add(javaHome.toString().replaceFirst("/installs/java/.*", "/shims"));
        return folders.stream().distinct().map(folder -> new File(folder, NAME)).toList();
    }

    /** Asked as a desktop host would start it, since a shim may choose by the shell's variables and folder. */
    private boolean startsThisJava(File launcher) throws IOException {
        ProcessBuilder launch = new ProcessBuilder(launcher.getPath(), "-XshowSettings:properties", "-version")
                .directory(environment.home().toFile());
        launch.environment().keySet().removeIf(name -> !name.matches("(?i)LANG|LC_.*|SystemRoot|(LOCAL)?APPDATA"));
        launch.environment()
                .put(WINDOWS ? "USERPROFILE" : "HOME", environment.home().toString());
        if (!WINDOWS) {
            launch.environment().put("PATH", "/usr/bin:/bin");
        }
        Path report = Files.createTempFile("java-settings-", ".txt");
        try {
            Optional<File> home = reportedHome(launch, report);
            return home.isPresent()
                    && home.get().getCanonicalFile().equals(javaHome.toFile().getCanonicalFile());
        } catch (IOException cannotStart) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            var unused = report.toFile().delete();
        }
    }

    /** Nothing, too, for a wrapper that prints on standard output, which is the protocol's. */
    private static Optional<File> reportedHome(ProcessBuilder launch, Path report)
            throws IOException, InterruptedException {
        Process process = launch.redirectError(report.toFile()).start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)
                    || process.getInputStream().available() > 0) {
                return Optional.empty();
            }
            Charset charset = Charset.forName(System.getProperty("native.encoding"));
            Matcher home = REPORTED_HOME.matcher(new String(Files.readAllBytes(report), charset));
            return home.find() ? Optional.of(new File(home.group(1))) : Optional.empty();
        } finally {
            process.destroyForcibly();
        }
    }
}
