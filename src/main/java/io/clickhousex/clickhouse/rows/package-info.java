/** Reads the rows of a result from the wire, and hands them to a sink. */
@NullMarked
package io.clickhousex.clickhouse.rows;

import org.jspecify.annotations.NullMarked;
