/** The SDK's two stdio transports behind one pair of streams. */
@NullMarked
package io.clickhousex.mcp.stdio;

import org.jspecify.annotations.NullMarked;
