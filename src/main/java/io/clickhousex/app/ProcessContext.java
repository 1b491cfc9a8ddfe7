package io.clickhousex.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.compat.OfficialMode;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.intercept.PluginChain;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the process was given: its variables, its real standard streams, and any plugins. */
record ProcessContext(Environment environment, InputStream in, OutputStream out, Optional<PluginChain> plugins) {
    ProcessContext(Environment environment, InputStream in, OutputStream out) {
        this(environment, in, out, Optional.empty());
    }

    ProcessContext withPlugins(List<Path> jars) {
        return jars.isEmpty() ? this : new ProcessContext(environment, in, out, Optional.of(PluginChain.load(jars)));
    }

    /** Also logs the warnings. */
    Config config(Optional<Path> file) {
        Config config = Config.load(environment, file);
        log(config.warnings());
        return config;
    }

    /** Also logs the warnings. */
    OfficialMode official(Optional<Path> file) {
        OfficialMode official = new OfficialMode(environment, file);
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
