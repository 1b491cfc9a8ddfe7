/** Serves both protocol generations on one pair of streams. */
@NullMarked
package io.clickhousex.mcp.stdio;

import org.jspecify.annotations.NullMarked;
