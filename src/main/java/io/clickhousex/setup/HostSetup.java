package io.clickhousex.setup;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PackedInstallation;
import io.clickhousex.core.UserException;
import io.clickhousex.setup.startup.JvmFlags;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Prints a host's entry for this server, or writes it into the host's file. */
public final class HostSetup {
    private static final Pattern OUR_VARIABLE = Pattern.compile("MCP_CLICKHOUSE_\\w+|CHDB_LIBRARY_PATH");
    private static final Pattern COMPAT_VARIABLE = Pattern.compile("(MCP_CLICKHOUSE|CLICKHOUSE|CHDB)_\\w+");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{|\\{(env|file):");

    private final KnownHost host;
    private final Environment environment;
    private final List<String> arguments;
    private final PrintStream advice;
    private final InstalledJar installation;
    private final Optional<InstalledLauncher> launcher;
    private final ClassArchive archive;
    private final Path file;

    /** The arguments are those that the server is to start with. */
    public HostSetup(String hostName, Environment environment, List<String> arguments, PrintStream advice)
            throws IOException {
        host = KnownHost.named(hostName);
        this.environment = environment;
        this.arguments = arguments;
        this.advice = advice;
        installation = InstalledJar.ofThisProcess(environment);
        launcher = PackedInstallation.ofThisProcess().map(packed -> InstalledLauncher.of(packed, environment));
        archive = new ClassArchive(installation, environment, !arguments.isEmpty());
        file = host.file(environment, System.getProperty("os.name")).toAbsolutePath();
        for (String word : entry(JvmFlags.with(archive.path())).command()) {
            if (PLACEHOLDER.matcher(word).find()) {
                throw new UserException("A host would take part of " + word + " for a variable. Use another folder.");
            }
        }
    }

    public String snippet() throws InterruptedException {
        String snippet = EntryMerger.into("", host, entry(buildArchive()));
        advice.println("Merge this into " + file + ", or add --write to have that done.");
        adviseOnJava();
        adviseOnConnection();
        return snippet;
    }

    public void write() throws InterruptedException {
        HostFile target = new HostFile(file);
        try {
            // A refusal should not wait for the archive, nor the file's text grow stale meanwhile.
            EntryMerger.into(target.read(), host, entry(JvmFlags.withoutArchive()));
            HostEntry entry = entry(buildArchive());
            String before = target.read();
            String after = EntryMerger.into(before, host, entry);
            if (after.equals(before)) {
                advice.println(file + " is up to date.");
            } else {
                Optional<Path> backup = target.replace(before, after);
                advice.println("Wrote '" + HostEntry.NAME + "' to " + file + ". Restart the host.");
                backup.ifPresent(copy -> advice.println("The file as it was is " + copy + "."));
            }
        } catch (UserException cause) {
            throw unchanged(cause.getMessage());
        } catch (IOException e) {
            throw unchanged(describe(e) + " Mend that");
        }
        adviseOnJava();
        adviseOnConnection();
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
                    + (e instanceof IOException fault ? describe(fault) : e.getMessage()));
            return JvmFlags.withoutArchive();
        }
    }

    private HostEntry entry(List<String> flags) {
        if (launcher.isPresent()) {
            return new HostEntry(launcher.get(), List.of(), arguments, variables());
        }
        List<String> all = new ArrayList<>(flags);
        if (!arguments.contains(HostEntry.COMPAT)) {
            all.add(JvmFlags.SCHEMA_TOOLS);
        }
        return new HostEntry(installation, all, arguments, variables());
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

    private void adviseOnConnection() {
        String names = String.join(", ", variables());
        if (!names.isEmpty()) {
            advice.println(
                    host.passesVariables()
                            ? "The entry names " + names + " but copies no value: start the host where they are set."
                            : "This host cannot pass on " + names + ".");
        }
        boolean named = host.passesVariables() && variables().stream().anyMatch(name -> name.endsWith("_DSN"));
        if (arguments.isEmpty() && !named) {
            advice.println("Unless the entry sets MCP_CLICKHOUSE_DSN, the server reads "
                    + environment.home().resolve(".config/mcp-clickhousex/config.json") + ":");
            advice.println("  {\"profiles\": {\"default\": {\"dsn\": \"https://user:password@host/database\"}}}");
        }
    }

    /** These two give a path and no cause. */
    private static String describe(IOException fault) {
        if (fault instanceof AccessDeniedException) {
            return "This account has no access to " + fault.getMessage() + ".";
        }
        return fault.getMessage() + (fault instanceof FileAlreadyExistsException ? " is in the way." : ".");
    }
}
