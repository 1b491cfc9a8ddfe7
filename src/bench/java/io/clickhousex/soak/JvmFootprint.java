package io.clickhousex.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM on Linux holds. The heap is measured after a full collection. */
record JvmFootprint(long heapKib, long residentKib, long threads, long handles) {
    static JvmFootprint of(ProcessHandle process) throws IOException {
        String pid = Long.toString(process.pid());
        String status = Files.readString(Path.of("/proc", pid, "status"));
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        byte[] histogram = new ProcessBuilder(jcmd, pid, "GC.class_histogram")
                .start()
                .getInputStream()
                .readAllBytes();
        try (Stream<Path> handles = Files.list(Path.of("/proc", pid, "fd"))) {
            return new JvmFootprint(
                    numberAfter("Total +\\d+", new String(histogram, UTF_8)) / 1024,
                    numberAfter("VmRSS:", status),
                    numberAfter("Threads:", status),
                    handles.count());
        }
    }

    private static long numberAfter(String label, String text) {
        return Long.parseLong(Pattern.compile("(?m)^" + label + "\\s+(\\d+)")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
