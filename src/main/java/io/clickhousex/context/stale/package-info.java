/** Compares a context folder with the database, for {@code doctor}. */
@NullMarked
package io.clickhousex.context.stale;

import org.jspecify.annotations.NullMarked;
