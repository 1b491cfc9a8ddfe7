package io.clickhousex.mcp;

import io.clickhousex.tools.api.Tool;
import org.jspecify.annotations.Nullable;

/** A tool's annotations. Those that mean nothing for a read-only tool are left out. */
public record ToolHints(
        boolean readOnly,
        @Nullable Boolean destructive,
        @Nullable Boolean idempotent,
        boolean openWorld) {
    public static ToolHints of(Tool.Effect effect) {
        return switch (effect) {
            case READS -> new ToolHints(true, null, null, false);
            case READS_OUTSIDE -> new ToolHints(true, null, null, true);
            case ADDS_FILE -> new ToolHints(false, false, false, false);
            case READS_OR_WRITES, WRITES -> new ToolHints(false, true, false, true);
        };
    }
}
