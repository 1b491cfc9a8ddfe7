/** The official ClickHouse server's variables and tools, mapped onto ours. */
@NullMarked
package io.clickhousex.compat;

import org.jspecify.annotations.NullMarked;
