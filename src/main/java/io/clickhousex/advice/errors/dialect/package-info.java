/** Errors that come from the SQL of another database. */
@NullMarked
package io.clickhousex.advice.errors.dialect;

import org.jspecify.annotations.NullMarked;
