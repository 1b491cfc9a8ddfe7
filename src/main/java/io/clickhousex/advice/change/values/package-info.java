/** The hazards of changes that convert values: a new type for a column, and an insert from a select. */
@NullMarked
package io.clickhousex.advice.change.values;

import org.jspecify.annotations.NullMarked;
