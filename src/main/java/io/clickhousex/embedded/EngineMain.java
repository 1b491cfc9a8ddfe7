package io.clickhousex.embedded;

import com.sun.jna.Function;
import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** The child process. It runs until its input ends, as it does however the parent dies. */
public final class EngineMain {
    private static final long ENGINE_STACK_BYTES = 16 << 20;

    private final NativeLibrary libc = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
    private final Path folder;

    private EngineMain(Path folder) {
        this.folder = folder;
    }

    /** The one argument is the private folder, which is removed at the end. */
    public static void main(String[] args) throws IOException {
        EngineMain child = new EngineMain(Path.of(args[0]));
        Runtime.getRuntime().addShutdownHook(new Thread(child::leave));
        new Thread(null, child::serve, "engine", ENGINE_STACK_BYTES).start();
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } finally {
            child.leave();
        }
    }

    private void serve() {
        try {
            NativeLibrary chdb = NativeLibrary.getInstance(
                    folder.resolve(EngineFiles.LIBRARY).toString());
            // The engine's handlers would take the SIGSEGVs that a JVM raises in normal work.
            chdb.getFunction("chdb_set_signal_handlers_enabled").invokeVoid(new Object[] {0});
            libc.getFunction("chdir", Function.THROW_LAST_ERROR).invokeInt(new Object[] {EngineFiles.WORK});
            String[] argv = {
                "clickhouse",
                "--config-file=" + folder.resolve(EngineFiles.CONFIG),
                "--queries-file=" + folder.resolve(EngineFiles.START_SQL),
                "--queries-file=" + endlessFile()
            };
            Pointer result = chdb.getFunction("chdb_query_cmdline").invokePointer(new Object[] {argv.length, argv});
            System.err.println(chdb.getFunction("chdb_result_error").invokeString(new Object[] {result}, false));
        } catch (UnsatisfiedLinkError | LastErrorException e) {
            System.err.println(e.getMessage());
        } finally {
            leave();
        }
    }

    /**
     * The engine stops after its last query. Waiting for more on a pipe that nobody writes keeps it up with no query
     * running: nothing to use the processor, meet a limit or be killed.
     */
    private String endlessFile() {
        int[] ends = new int[2];
        libc.getFunction("pipe", Function.THROW_LAST_ERROR).invokeInt(new Object[] {ends});
        return "/dev/fd/" + ends[0];
    }

    /**
     * A normal exit runs the engine's destructors under its live threads and crashes. Becoming {@code rm} ends those
     * threads at once, so none can write into the folder while it is being removed.
     */
    private void leave() {
        String[] remove = {"rm", "-rf", "--", folder.toString()};
        libc.getFunction("execvp").invokeInt(new Object[] {remove[0], remove});
        libc.getFunction("_exit").invokeVoid(new Object[] {0});
    }
}
