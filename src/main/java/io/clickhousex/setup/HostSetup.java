package io.clickhousex.setup;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PackedInstallation;
import io.clickhousex.core.UserException;
import io.clickhousex.setup.startup.JvmFlags;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;

/** Prints a host's entry for this server, or writes it into the host's file. */
public final class HostSetup {
    private static final Pattern OUR_VARIABLE = Pattern.compile("MCP_CLICKHOUSE_\\w+|CHDB_LIBRARY_PATH");
    private static final Pattern COMPAT_VARIABLE = Pattern.compile("(MCP_CLICKHOUSE|CLICKHOUSE|CHDB)_\\w+");

    private final KnownHost host;
    private final Environment environment;
    private final List<String> arguments;
    private final HostConnection connection;
    private final PrintStream advice;
    private final InstalledJar installation;
    private final Optional<InstalledLauncher> launcher;
    private final ClassArchive archive;
    private final Path file;

    /** The arguments are those that the server is to start with. */
    public HostSetup(
            String hostName,
            Environment environment,
            List<String> arguments,
            HostConnection connection,
            PrintStream advice)
            throws IOException {
        this(
                KnownHost.named(hostName),
                InstalledJar.ofThisProcess(environment),
                environment,
                arguments,
                connection,
                advice);
    }

    HostSetup(
            KnownHost host,
            InstalledJar installation,
            Environment environment,
            List<String> arguments,
            HostConnection connection,
            PrintStream advice) {
        this.host = host;
        this.connection = connection;
        this.environment = environment;
        this.arguments = arguments;
        this.advice = advice;
        launcher = PackedInstallation.ofThisProcess().map(packed -> InstalledLauncher.of(packed, environment));
        this.installation = installation;
        archive = new ClassArchive(installation, environment, !arguments.isEmpty());
        file = host.file(environment, System.getProperty("os.name")).toAbsolutePath();
        for (String word : entry(JvmFlags.with(archive.path())).command()) {
            if (host.expands(word)) {
                throw new UserException("A host would take part of " + word + " for a variable. Use another folder.");
            }
        }
    }

    public String snippet() throws InterruptedException {
        boolean inherits = inheritsConnection();
        if (!inherits) {
            connection.askIfMissing(hostsEnvironment(), advice);
        }
        String snippet = EntryMerger.into("", host, entry(buildArchive()));
        advice.println("Merge this into " + file + ", or add --write to have that done.");
        adviseOnJava();
        adviseOnVariables();
        if (!inherits) {
            connection.warnIfMissing(hostsEnvironment(), advice);
        }
        return snippet;
    }

    public void write() throws InterruptedException {
        HostFile target = new HostFile(file);
        // A refusal should not wait for the questions or the archive, nor the file's text grow stale meanwhile.
        edit(() -> EntryMerger.into(target.read(), host, entry(JvmFlags.withoutArchive())));
        boolean isSettled = inheritsConnection() || connection.askIfMissing(hostsEnvironment(), advice);
        HostEntry entry = entry(buildArchive());
        edit(() -> {
            String before = target.read();
            String after = EntryMerger.into(before, host, entry);
            if (after.equals(before)) {
                advice.println(file + " is up to date.");
            } else {
                Optional<Path> backup = target.replace(before, after);
                advice.println("Wrote '" + HostEntry.NAME + "' to " + file + ". Restart the host.");
                backup.ifPresent(copy -> advice.println("The file as it was is " + copy + "."));
            }
            host.obstacle(EntryMerger.parse(after, host))
                    .ifPresent(cause -> advice.println("Warning: the host may not start '" + HostEntry.NAME
                            + "', because " + cause + ". Change that in " + file + "."));
        });
        if (host == KnownHost.GEMINI_CLI) {
            advice.println("Gemini CLI starts the server only in a folder that you have told it to trust.");
        }
        adviseOnJava();
        adviseOnVariables();
        if (!isSettled) {
            connection.warnIfMissing(hostsEnvironment(), advice);
            connection.tryConfigured(hostsEnvironment(), advice);
        }
    }

    private void edit(IORunnable step) {
        try {
            step.run();
        } catch (UserException cause) {
            throw unchanged(cause.getMessage());
        } catch (IOException e) {
            throw unchanged(HostFile.describe(e) + " Mend that");
        }
    }

    private boolean inheritsConnection() {
        try {
            return entry(List.of())
                    .inheritsConnection(host.entryIn(EntryMerger.parse(new HostFile(file).read(), host)));
        } catch (UserException | IOException uneditable) {
            return false;
        }
    }

    /** Without the variables that the host cannot pass on. */
    private Environment hostsEnvironment() {
        Map<String, String> passed = new HashMap<>(environment.variables());
        passed.keySet()
                .removeIf(name ->
                        !host.passesVariables() && OUR_VARIABLE.matcher(name).matches());
        return new Environment(passed);
    }

    private UserException unchanged(String causeAndMend) {
        return new UserException(
                file + " was not changed. " + causeAndMend + ", or leave out --write and paste the entry.");
    }

    private List<String> buildArchive() throws InterruptedException {
        if (launcher.isPresent()) {
            // It has its own flags and archive.
            launcher.get().keep(advice);
            return List.of();
        }
        advice.println("Building the class-data archive.");
        try {
            archive.build();
            if (archive.leavesOutTheJar()) {
                advice.println("Warning: this Java starts a JAR more slowly if its path has a space, or any character"
                        + " that a URL escapes. Move the JAR, or use Java 25.");
            }
            return JvmFlags.with(archive.path());
        } catch (UserException | IOException e) {
            advice.println("Warning: without the archive the server starts more slowly. "
                    + (e instanceof IOException fault ? HostFile.describe(fault) : e.getMessage()));
            return JvmFlags.withoutArchive();
        }
    }

    private HostEntry entry(List<String> flags) {
        List<String> all = new ArrayList<>(launcher.isPresent() ? List.of() : flags);
        if (!arguments.contains(HostEntry.COMPAT)) {
            all.add(JvmFlags.SCHEMA_TOOLS);
        }
        return new HostEntry(launcher.isPresent() ? launcher.get() : installation, all, arguments, variables());
    }

    private List<String> variables() {
        Pattern wanted = arguments.contains(HostEntry.COMPAT) ? COMPAT_VARIABLE : OUR_VARIABLE;
        return environment.variables().keySet().stream()
                .filter(name ->
                        wanted.matcher(name).matches() && environment.get(name).isPresent())
                .sorted()
                .toList();
    }

    private void adviseOnJava() {
        if (launcher.isEmpty() && installation.equals(installation.direct())) {
            advice.println("The entry names " + installation.java() + ". If an upgrade moves it, run setup again.");
        }
    }

    private void adviseOnVariables() {
        String names = String.join(", ", variables());
        if (!names.isEmpty()) {
            advice.println(
                    host.passesVariables()
                            ? "The entry names " + names + " but copies no value: start the host where they are set."
                            : "This host cannot pass on " + names + ".");
        }
    }
}
