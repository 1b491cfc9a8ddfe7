/** Writes rows as CSV within a size budget. */
@NullMarked
package io.clickhousex.results;

import org.jspecify.annotations.NullMarked;
