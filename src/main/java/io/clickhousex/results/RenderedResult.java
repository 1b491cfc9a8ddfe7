package io.clickhousex.results;

import java.util.List;
import java.util.Optional;

/**
 * A result that has been taken whole.
 *
 * @param body the CSV, or the snapshot that holds it
 * @param totals the {@code WITH TOTALS} row as one CSV line
 * @param notes what the reader must know of how values were shown
 */
public record RenderedResult<T>(T body, Optional<String> totals, List<String> notes) {}
