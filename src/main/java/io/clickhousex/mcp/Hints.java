package io.clickhousex.mcp;

import io.clickhousex.tools.Tool;
import org.jspecify.annotations.Nullable;

/** A tool's annotations. Those that mean nothing for a read-only tool are left out. */
record Hints(
        boolean readOnly,
        @Nullable Boolean destructive,
        @Nullable Boolean idempotent,
        boolean openWorld) {
    static Hints of(Tool.Effect effect) {
        return switch (effect) {
            case READS -> new Hints(true, null, null, false);
            case READS_OUTSIDE -> new Hints(true, null, null, true);
            case ADDS_FILE -> new Hints(false, false, false, false);
            case READS_OR_WRITES, WRITES -> new Hints(false, true, false, true);
        };
    }
}
