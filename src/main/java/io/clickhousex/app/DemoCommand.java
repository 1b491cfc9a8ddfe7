package io.clickhousex.app;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ServerSettings;
import io.clickhousex.demo.Demo;
import io.clickhousex.demo.Sample;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code demo} command. */
@Command(name = "demo", description = "Walk through the tools on a sample database.")
final class DemoCommand implements Callable<Integer> {
    private final Launch launch;

    @Option(names = "--serve", description = "Serve the sample on stdio instead.")
    private boolean serve;

    DemoCommand(Launch launch) {
        this.launch = launch;
    }

    @Override
    public Integer call() throws IOException {
        if (!serve) {
            return Demo.walk(launch.environment(), launch.printer());
        }
        try (Sample sample = Demo.start(launch.environment())) {
            Map<String, String> fields = Map.of("dsn", sample.dsn(), "description", "A sample shop");
            return Serve.stdio(
                    launch,
                    Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, fields))).with(ServerSettings.TOOLSETS, "all"));
        }
    }
}
