package io.clickhousex.setup.startup;

import io.clickhousex.config.input.PackedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Completes a packed installation at build time: its own Java writes the launchers' flags and the start-up cache. */
public final class AheadOfTimeCache {
    private static final String RECORDING = "-XX:AOTConfiguration=rehearsal.aotconf";

    private AheadOfTimeCache() {}

    /** The one argument is an empty folder to work in. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        PackedInstallation packed = PackedInstallation.ofThisProcess().orElseThrow();
        Files.write(packed.jvmOptions(), JvmFlags.forLaunchers());
        Files.write(packed.httpOptions(), JvmFlags.forServices());
        String flags = "@" + packed.jvmOptions();
        RehearsalRunner runner = new RehearsalRunner(packed.jar(), Path.of(arguments[0]));
        runner.rehearse(List.of(flags, JvmFlags.SCHEMA_TOOLS, "-XX:AOTMode=record", RECORDING), false);
        runner.dump(List.of(
                flags,
                "-XX:AOTMode=create",
                RECORDING,
                "-XX:AOTCache=" + packed.startupCache(),
                // Adapters are machine code for the processor that builds, and the user's may lack its instructions.
                "-XX:-AOTAdapterCaching"));
    }
}
