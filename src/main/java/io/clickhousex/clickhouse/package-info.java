/** One gateway a profile: login probing, deadline, row cap, cancellation and errors. */
@NullMarked
package io.clickhousex.clickhouse;

import org.jspecify.annotations.NullMarked;
