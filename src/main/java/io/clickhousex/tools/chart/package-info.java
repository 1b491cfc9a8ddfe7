/** The tool {@code chart_query} and its view. The entry point is {@link io.clickhousex.tools.chart.ChartQuery}. */
@NullMarked
package io.clickhousex.tools.chart;

import org.jspecify.annotations.NullMarked;
