/** Errors in the names of columns, tables and functions. */
@NullMarked
package io.clickhousex.advice.errors.names;

import org.jspecify.annotations.NullMarked;
