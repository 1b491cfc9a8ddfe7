package io.clickhousex.context.stale;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What {@code doctor} found in the context. Profiles that share a folder find each fault once. */
public final class StaleReport {
    private final Set<String> faults = new LinkedHashSet<>();
    private final Set<String> remarks = new LinkedHashSet<>();

    public void fault(String line) {
        faults.add(line);
    }

    /** What was checked, or could not be. It fails nothing. */
    void remark(String line) {
        remarks.add(line);
    }

    public List<String> faults() {
        return List.copyOf(faults);
    }

    public List<String> remarks() {
        return List.copyOf(remarks);
    }
}
