package io.clickhousex.http.exchange;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many of something each caller holds. One that holds none takes no memory. */
public final class CallerQuota {
    private final int limit;
    private final String what;
    private final Map<String, Integer> held = new ConcurrentHashMap<>();

    public CallerQuota(int limit, String what) {
        this.limit = limit;
        this.what = what;
    }

    /** Refuses a caller at its limit. Otherwise {@link #release} must follow. */
    public void take(String caller) {
        held.compute(caller, (same, count) -> {
            if (count != null && count >= limit) {
                throw HttpRefusal.forNow(429, "You already have " + limit + " " + what + ". Retry when one has ended.");
            }
            return count == null ? 1 : count + 1;
        });
    }

    public void release(String caller) {
        held.computeIfPresent(caller, (same, count) -> count == 1 ? null : count - 1);
    }
}
