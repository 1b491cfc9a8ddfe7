package io.clickhousex.results.export;

import java.util.List;
import java.util.Optional;

/** A file that holds a whole result. */
public record FinishedExport(long rows, long bytes, Optional<String> totals, List<String> notes) {}
