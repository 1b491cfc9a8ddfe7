/** Errors in how a query is put together. */
@NullMarked
package io.clickhousex.advice.errors.clauses;

import org.jspecify.annotations.NullMarked;
