/** Writes a first context folder from the schema and the query log. */
@NullMarked
package io.clickhousex.context.draft;

import org.jspecify.annotations.NullMarked;
