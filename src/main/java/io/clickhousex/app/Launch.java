package io.clickhousex.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.compat.Official;
import io.clickhousex.config.Config;
import io.clickhousex.config.Environment;
import io.clickhousex.intercept.Plugins;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the process was given: its variables, its real standard streams, and any plugins. */
record Launch(Environment environment, InputStream in, OutputStream out, Optional<Plugins> plugins) {
    Launch(Environment environment, InputStream in, OutputStream out) {
        this(environment, in, out, Optional.empty());
    }

    Launch withPlugins(List<Path> jars) {
        return jars.isEmpty() ? this : new Launch(environment, in, out, Optional.of(Plugins.load(jars)));
    }

    /** Also logs the warnings. */
    Config config(Optional<Path> file) {
        Config config = Config.load(environment, file);
        log(config.warnings());
        return config;
    }

    /** Also logs the warnings. */
    Official official(Optional<Path> file) {
        Official official = new Official(environment, file);
        log(official.warnings());
        return official;
    }

    static void log(List<String> warnings) {
        warnings.forEach(warning -> System.err.println("Warning: " + warning));
    }

    PrintStream printer() {
        return new PrintStream(out, true, UTF_8);
    }
}
