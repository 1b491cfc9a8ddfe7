package io.clickhousex.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many of something each caller holds. One that holds none takes no memory. */
final class Quota {
    private final int limit;
    private final String what;
    private final Map<String, Integer> held = new ConcurrentHashMap<>();

    Quota(int limit, String what) {
        this.limit = limit;
        this.what = what;
    }

    /** Refuses a caller at its limit. Otherwise {@link #release} must follow. */
    void take(String caller) {
        held.compute(caller, (same, count) -> {
            if (count != null && count >= limit) {
                throw Refusal.forNow(429, "You already have " + limit + " " + what + ". Retry when one has ended.");
            }
            return count == null ? 1 : count + 1;
        });
    }

    void release(String caller) {
        held.computeIfPresent(caller, (same, count) -> count == 1 ? null : count - 1);
    }
}
