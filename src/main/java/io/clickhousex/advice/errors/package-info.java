/** Cuts ClickHouse's errors to their cause, and adds the mend. */
@NullMarked
package io.clickhousex.advice.errors;

import org.jspecify.annotations.NullMarked;
