/** CSV, the size budget and snapshots. */
@NullMarked
package io.clickhousex.results;

import org.jspecify.annotations.NullMarked;
