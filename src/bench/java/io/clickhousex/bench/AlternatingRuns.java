package io.clickhousex.bench;

import java.io.IOException;
import java.util.Arrays;

/** Runs contenders in turns, so that a busy moment of the machine falls on all of them. */
record AlternatingRuns(int unmeasured, int measured) {
    @FunctionalInterface
    interface Timed {
        long nanos() throws IOException;
    }

    /** The median of each, in milliseconds. */
    double[] medians(Timed... contenders) throws IOException {
        long[][] nanos = new long[contenders.length][unmeasured + measured];
        for (int turn = 0; turn < unmeasured + measured; turn++) {
            for (int i = 0; i < contenders.length; i++) {
                nanos[i][turn] = contenders[i].nanos();
            }
        }
        return Arrays.stream(nanos)
                .mapToDouble(
                        times -> Arrays.stream(times).skip(unmeasured).sorted().toArray()[measured / 2] / 1e6)
                .toArray();
    }
}
