package io.clickhousex.app;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.demo.DemoRunner;
import io.clickhousex.demo.SampleDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code demo} command. */
@Command(name = "demo", description = "Walk through the tools on a sample database.")
final class DemoCommand implements Callable<Integer> {
    private final ProcessContext context;

    @Option(names = "--serve", description = "Serve the sample on stdio instead.")
    private boolean serve;

    DemoCommand(ProcessContext context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (!serve) {
            DemoRunner.walk(context.environment(), context.printer());
            return 0;
        }
        try (SampleDatabase sample = DemoRunner.start(context.environment())) {
            Map<String, String> fields = Map.of("dsn", sample.dsn(), "description", "A sample shop");
            return ServerRunner.stdio(
                    context,
                    Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, fields))).with(ServerSettings.TOOLSETS, "all"));
        }
    }
}
