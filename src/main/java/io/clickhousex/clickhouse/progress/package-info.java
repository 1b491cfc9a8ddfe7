/** Tells a host how far a long statement has come. */
@NullMarked
package io.clickhousex.clickhouse.progress;

import org.jspecify.annotations.NullMarked;
