package io.clickhousex.advice.plan;

import java.util.Locale;

/**
 * A measured cost and a change to try.
 *
 * @param weight the rows at stake, by which findings are ranked
 */
record CostFinding(long weight, String text) {
    static String figure(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
