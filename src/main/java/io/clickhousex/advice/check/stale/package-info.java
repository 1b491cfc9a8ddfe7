/** Finds the queries whose answer depends on rows that a merge has yet to replace or cancel. */
@NullMarked
package io.clickhousex.advice.check.stale;

import org.jspecify.annotations.NullMarked;
