package io.clickhousex.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.compat.OfficialMode;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.EnvFile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.core.UserException;
import io.clickhousex.demo.DemoSteps;
import io.clickhousex.demo.SampleDatabase;
import io.clickhousex.doctor.DoctorReport;
import io.clickhousex.doctor.JsonReport;
import io.clickhousex.doctor.TextReport;
import io.clickhousex.intercept.PluginChain;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
        name = ProductInfo.NAME,
        description = "An MCP server for ClickHouse. Without a command, it serves on stdio.",
        footer = "%nSet MCP_CLICKHOUSE_DSN to http://user:password@host:8123/database.",
        mixinStandardHelpOptions = true,
        addMethodSubcommands = false,
        scope = ScopeType.INHERIT)
final class RootCommand implements Callable<Integer> {
    enum Compat {
        OFFICIAL
    }

    private final ProcessContext context;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "Read this file, not ~/.config/mcp-clickhousex/config.json.")
    private @Nullable String configFile;

    @Mixin
    private final EnvFileOption envFile = new EnvFileOption();

    @Option(
            names = "--compat",
            paramLabel = "official",
            scope = ScopeType.INHERIT,
            description = "Use the variables and tools of ClickHouse's own MCP server.")
    private @Nullable Compat compat;

    /** Not inherited, since one given after a command would replace those before it. Setup has its own. */
    @Option(
            names = "--plugin",
            paramLabel = "JAR",
            description = "Pass each request through this JAR's interceptors. Repeatable.")
    private List<String> plugins = new ArrayList<>();

    @Option(names = "--http", description = "Serve Streamable HTTP at /mcp, not stdio.")
    private boolean http;

    @Option(names = "--sse", description = "As --http, plus the deprecated SSE transport.")
    private boolean sse;

    private RootCommand(ProcessContext context) {
        this.context = context;
    }

    static int execute(ProcessContext process, String[] arguments) {
        ProcessContext context = EnvFileOption.apply(process, arguments);
        RootCommand root = new RootCommand(context);
        CommandLine line = new CommandLine(root);
        line.getCommandSpec().version(ProductInfo.NAME + " " + ProductInfo.VERSION);
        return line.addSubcommand(new ContextCommand(context, root::config))
                .addSubcommand(subcommand("demo"))
                .addSubcommand(new EngineCommand(context))
                .addSubcommand(subcommand("doctor"))
                .addSubcommand(new SetupCommand(process, root::serverArguments, root::configWith, root::file))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(root::run)
                .setOut(new PrintWriter(context.out(), true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setParameterExceptionHandler((problem, given) -> {
                    System.err.println(usageError(problem) + ". See --help.");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((problem, command, parsed) -> {
                    if (!(problem instanceof UserException || problem instanceof IOException)) {
                        throw problem;
                    }
                    System.err.println(problem.getMessage());
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .execute(arguments);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        ProcessContext serving = context.withPlugins(pluginJars());
        if (compat != null) {
            return new ServerRunner(serving).official(context.official(file()), http, sse);
        }
        if (sse) {
            return new ServerRunner(serving).http(config().with(ServerSettings.HTTP_SSE, "true"));
        }
        return http ? new ServerRunner(serving).http(config()) : new ServerRunner(serving).stdio(config());
    }

    @Command(name = "demo", description = "Walk through the tools on a sample database.")
    int demo(@Option(names = "--serve", description = "Serve the sample on stdio instead.") boolean serve)
            throws IOException {
        try (SampleDatabase sample = SampleDatabase.start(context.environment())) {
            if (!serve) {
                DemoSteps.walk(context.environment(), sample, context.printer());
                return 0;
            }
            Environment variables =
                    new Environment(sample.serverVariables(context.environment().home()));
            return new ServerRunner(context).stdio(Config.ofVariables(variables));
        }
    }

    @Command(name = "doctor", description = "Check each profile's settings, connection and login.")
    int doctor(@Option(names = "--json", description = "Print one JSON object.") boolean json) {
        DoctorReport report = DoctorReport.of(config());
        context.printer().println(json ? JsonReport.of(report) : TextReport.of(report));
        return report.isOk() ? 0 : 1;
    }

    /** Added one by one, since picocli would list them by name. */
    private static CommandLine subcommand(String method) {
        return new CommandLine(
                CommandLine.getCommandMethods(RootCommand.class, method).get(0));
    }

    private Config config() {
        return compat == null
                ? context.config(file())
                : context.official(file()).config();
    }

    /** What a server with these options reads if it is started with other variables. No warning is logged. */
    private Config configWith(Environment variables) {
        Environment all = envFile.file(context)
                .map(file -> EnvFile.beneath(variables, file))
                .orElse(variables);
        return compat == null ? Config.load(all, file()) : new OfficialMode(all, file()).config();
    }

    private Optional<Path> file() {
        return Optional.ofNullable(configFile).map(context.environment()::path);
    }

    private List<Path> pluginJars() {
        return plugins.stream().map(context.environment()::path).toList();
    }

    private int run(CommandLine.ParseResult parsed) {
        String command =
                parsed.hasSubcommand() ? parsed.subcommand().commandSpec().name() : "";
        boolean servesOrSetsUp = command.isEmpty() || command.equals("setup");
        if (!plugins.isEmpty() && !servesOrSetsUp) {
            throw new CommandLine.ParameterException(
                    parsed.commandSpec().commandLine(), "--plugin is for serving and for setup");
        }
        if (compat != null && !servesOrSetsUp && !command.equals("doctor")) {
            throw new CommandLine.ParameterException(
                    parsed.commandSpec().commandLine(), "--compat is for serving, doctor and setup");
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    /** These options, as a host in any folder can pass them. A configuration that is unusable fails now. */
    private List<String> serverArguments(List<String> laterPlugins) {
        config();
        List<String> arguments = new ArrayList<>(compat == null ? List.of() : List.of("--compat", "official"));
        file().ifPresent(file ->
                arguments.addAll(List.of("--config", file.toAbsolutePath().toString())));
        envFile.file(context)
                .ifPresent(file -> arguments.addAll(
                        List.of(EnvFileOption.NAME, file.toAbsolutePath().toString())));
        List<Path> jars = Stream.concat(plugins.stream(), laterPlugins.stream())
                .map(jar -> context.environment().path(jar).toAbsolutePath())
                .distinct()
                .toList();
        PluginChain.check(jars);
        jars.forEach(jar -> arguments.addAll(List.of("--plugin", jar.toString())));
        return arguments;
    }

    /** A stray argument may be a DSN or a password, so only a plain name is repeated. */
    private static String usageError(CommandLine.ParameterException problem) {
        if (problem instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String name = unmatched.getUnmatched().get(0).split("=", 2)[0];
            return name.matches("-{0,2}[a-zA-Z][a-z-]*")
                    ? "Unknown " + (name.startsWith("-") ? "option" : "command") + " '" + name + "'"
                    : "Unexpected argument";
        }
        return String.valueOf(problem.getMessage()).replaceAll("\\R", " ");
    }
}
