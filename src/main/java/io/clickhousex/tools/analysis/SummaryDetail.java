package io.clickhousex.tools.analysis;

import java.util.List;

/**
 * How much a summary lists of each kind of thing.
 *
 * @param width of a pattern and of its example
 * @param periods of time
 */
record SummaryDetail(int findings, int values, int keys, int patterns, int width, int periods) {
    /** The first that fits is used. */
    static final List<SummaryDetail> FULLEST_FIRST = List.of(
            new SummaryDetail(8, 12, 12, 30, 200, 31),
            new SummaryDetail(8, 6, 8, 20, 160, 24),
            new SummaryDetail(6, 5, 6, 15, 120, 16),
            new SummaryDetail(6, 3, 5, 12, 100, 12),
            new SummaryDetail(5, 3, 4, 10, 90, 12),
            new SummaryDetail(5, 3, 3, 8, 80, 12),
            new SummaryDetail(5, 3, 3, 5, 80, 8),
            new SummaryDetail(4, 2, 2, 3, 60, 8),
            new SummaryDetail(4, 1, 1, 1, 50, 0),
            new SummaryDetail(3, 0, 0, 0, 0, 0));
}
