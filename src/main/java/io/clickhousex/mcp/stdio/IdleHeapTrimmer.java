package io.clickhousex.mcp.stdio;

/**
 * Collects garbage between calls. A plain {@code java -jar} sizes the heap by the machine's memory, and would fill over
 * 100 MB with garbage before collecting it. A JAR cannot set the heap's flags.
 */
final class IdleHeapTrimmer {
    private static final long MOST_GARBAGE = 16 << 20;

    /** A host waits for its handshake and its tool list one after the other. */
    private static final int OPENING_REPLIES = 2;

    private long replies;
    private long afterLastTrim = MOST_GARBAGE / 2;

    /** Call when no request is waiting. A collection takes some 15 ms, and follows about one large result in 25. */
    synchronized void trimIfWorthwhile() {
        if (++replies > OPENING_REPLIES && used() > afterLastTrim + MOST_GARBAGE) {
            System.gc();
            afterLastTrim = used();
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
