/** Checks of how joins, windows, unions and subtotals make the rows of a result. */
@NullMarked
package io.clickhousex.advice.check.rows;

import org.jspecify.annotations.NullMarked;
