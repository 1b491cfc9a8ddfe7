/** The tool {@code summarize_query}, whose entry point is {@link io.clickhousex.tools.analysis.SummarizeQuery}. */
@NullMarked
package io.clickhousex.tools.analysis;

import org.jspecify.annotations.NullMarked;
